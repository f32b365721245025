"""A worker: it takes tasks as Redis announces them, or straight from the database without Redis."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from redis import Redis, RedisError
from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer

from jobs import (
    dispatch,
    editing,
    exchanging,
    grading,
    items,
    rechecking,
    running,
    starting,
    writing,
)
from jobs.items import AlreadyEnded
from jobs.settings import settings
from jobs.versions import Overtaken
from store import database, tasks
from store.models import Task, new_id

log = logging.getLogger("jobs.worker")

MOST_TRIES = 3
PULSE_SECONDS = 3
POLL_SECONDS = 0.05
MOST_SWEPT = 200


@dataclass(frozen=True)
class Duty:
    perform: Callable[[str], None]
    """Safe to repeat: a worker may die at any point in it."""
    give_up: Callable[[str, str], None]


DUTIES = {
    "write": Duty(writing.perform, items.give_up),
    "edit": Duty(editing.perform, items.give_up),
    "recheck": Duty(rechecking.perform, items.give_up),
    "import": Duty(exchanging.perform, items.give_up),
    "score": Duty(grading.perform, grading.give_up),
}

_held: set[int] = set()


def perform(id: int) -> None:
    """The one RQ job. It does nothing if the task is done, or another worker holds it."""
    try:
        if task := tasks.claim(id):
            _held.add(id)
            with suppress(AlreadyEnded):
                _carry_out(task)
            tasks.finish(id)
    except Overtaken:
        tasks.release(id)
    except database.UNAVAILABLE as error:
        log.warning("task=%s waits for the database: %s", id, error)
        database.reconnect()
    finally:
        _held.discard(id)


def sweep() -> None:
    """Announce again what a dead worker, or an emptied Redis, dropped."""
    if settings().redis_url:
        idle = {lane for lane, queue in dispatch.queues().items() if queue.is_empty()}
        dispatch.announce(
            task for task in tasks.unheld(MOST_SWEPT) if task.tries or task.lane in idle
        )


def main() -> None:
    starting.start()
    name, stop = new_id("worker"), threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    writing.writer()
    rechecking.after_upgrade()
    pulse = threading.Thread(target=_pulse, args=(name, stop), daemon=True)
    pulse.start()
    try:
        if url := settings().redis_url:
            _listen(url, stop)
        else:
            _poll(stop)
    finally:
        stop.set()
        pulse.join(timeout=2)
        with suppress(*database.UNAVAILABLE):
            tasks.leave(name)


def _carry_out(task: Task) -> None:
    duty = DUTIES[task.name]
    if task.tries > MOST_TRIES:
        duty.give_up(task.subject, f"{MOST_TRIES} workers stopped while on this. Send it again.")
        return
    try:
        duty.perform(task.subject)
    except (AlreadyEnded, Overtaken, *database.UNAVAILABLE):
        raise
    except Exception:
        log.exception("task=%s %s=%s failed", task.id, task.name, task.subject)
        why = f"Answerkey met an error of its own. The worker's log has it, under task {task.id}."
        duty.give_up(task.subject, why)


def _listen(url: str, stop: threading.Event) -> None:
    """RQ takes over the signals, and its `work` returns when told to stop or when Redis goes."""
    while not stop.is_set():
        redis = Redis.from_url(url)
        lanes = [Queue(lane.value, redis, serializer=JSONSerializer) for lane in dispatch.Lane]
        try:
            _Listener(lanes, redis, stop).work(logging_level="WARNING")
        except RedisError as error:
            log.warning("Redis is away: %s", error)
        stop.wait(1)


class _Listener(SimpleWorker):
    """It does not fork, which keeps snapshots and the sandbox warm."""

    max_connection_wait_time = 5.0

    def __init__(self, lanes: list[Queue], redis: Redis, stop: threading.Event) -> None:
        super().__init__(lanes, connection=redis, serializer=JSONSerializer)
        self.stop = stop

    def handle_warm_shutdown_request(self) -> None:
        self.stop.set()


def _poll(stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            waiting = tasks.unheld(1)
        except database.UNAVAILABLE:
            database.reconnect()
            waiting = []
        if waiting:
            perform(waiting[0].id)
        else:
            time.sleep(POLL_SECONDS)


def _pulse(name: str, stop: threading.Event) -> None:
    while _held or not stop.is_set():
        try:
            tasks.beat(name)
            for id in list(_held):
                tasks.renew(id)
            running.expire()
            sweep()
        except (RedisError, *database.UNAVAILABLE) as error:
            log.warning("The sweep will try again: %s", error)
            database.reconnect()
        if stop.wait(PULSE_SECONDS) and _held:
            time.sleep(0.5)
