"""A worker: it takes tasks as Redis announces them, or straight from the database without Redis."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from redis import Redis, RedisError
from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer

from jobs import dispatch, items, logs, starting
from jobs.authoring import editing, exchanging, rechecking, suggesting, writing
from jobs.authoring.versions import Overtaken
from jobs.data import long_imports
from jobs.hubs import switchboard
from jobs.items import AlreadyEnded
from jobs.loops import drivers, loops
from jobs.runs import grading, running
from jobs.settings import settings
from store import database, tasks
from store.models import Task, new_id

log = logging.getLogger("jobs.worker")

MOST_TRIES = 3
PULSE_SECONDS = 3
POLL_SECONDS = 0.05
MOST_SWEPT = 1000
GRACE_SECONDS = 8  # hosts wait 10 s or more after SIGTERM


@dataclass(frozen=True)
class Duty:
    perform: Callable[[str], None]
    """Safe to repeat: a worker may die at any point in it."""
    give_up: Callable[[str, str], None]


DUTIES = {
    "write": Duty(writing.perform, items.give_up),
    "suggest": Duty(suggesting.perform, suggesting.give_up),
    "edit": Duty(editing.perform, items.give_up),
    "recheck": Duty(rechecking.perform, items.give_up),
    "import": Duty(exchanging.perform, items.give_up),
    "data": Duty(long_imports.perform, long_imports.give_up),
    "score": Duty(grading.perform, grading.give_up),
}

_held: set[int] = set()


def take(lane: str) -> bool:
    """The one RQ job: do the task whose turn it is in a lane, and say whether there was one."""
    try:
        task = tasks.claim_next(lane)
        if task:
            with _holding(task), suppress(AlreadyEnded):
                _carry_out(task)
            tasks.finish(task.id)
    except database.UNAVAILABLE as error:
        log.warning("The database is away: %s", error)
        database.reconnect()
        return False
    return task is not None


def sweep() -> None:
    """Announce again what a dead worker, or an emptied Redis, dropped."""
    if settings().redis_url:
        for lane, queue in dispatch.queues().items():
            if queue.is_empty():
                dispatch.announce(lane, min(tasks.count_unheld(lane), MOST_SWEPT))


def main() -> None:
    starting.start()
    starting.require_migrated()
    name, stop = new_id("worker"), threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    writing.writer()
    rechecking.after_upgrade()
    pulse = threading.Thread(target=_pulse, args=(name, stop), daemon=True)
    pulse.start()
    try:
        with drivers.working(stop), switchboard.working(stop):
            if url := settings().redis_url:
                _listen(url, stop)
            else:
                _poll(stop)
    finally:
        stop.set()
        pulse.join(timeout=2)


@contextmanager
def _holding(task: Task) -> Iterator[None]:
    started = time.monotonic()
    _held.add(task.id)
    try:
        with logs.about(task=task.id, **{task.name: task.subject}):
            yield
            log.info("Done in %.0f ms.", (time.monotonic() - started) * 1000)
    finally:
        _held.discard(task.id)


def _carry_out(task: Task) -> None:
    duty = DUTIES[task.name]
    if task.tries > MOST_TRIES:
        duty.give_up(task.subject, f"{MOST_TRIES} workers stopped while on this. Send it again.")
        return
    try:
        duty.perform(task.subject)
    except Overtaken:
        _carry_out(task)
    except (AlreadyEnded, *database.UNAVAILABLE):
        raise
    except Exception:
        log.exception("It failed.")
        why = f"Answerkey met an error of its own. The worker's log has it, under {task.subject}."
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
        if not any(take(lane) for lane in dispatch.Lane):
            time.sleep(POLL_SECONDS)


def _pulse(name: str, stop: threading.Event) -> None:
    while not stop.is_set():
        with _through_outages():
            tasks.beat(name)
            for id in list(_held):
                tasks.renew(id)
            loops.sweep()
            running.expire()
            sweep()
        stop.wait(PULSE_SECONDS)
    with _through_outages():
        tasks.leave(name)
    _hand_back()


def _hand_back() -> None:
    """A task that would outlast a host's grace period goes to another worker, untried."""
    deadline = time.monotonic() + GRACE_SECONDS
    while _held and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    if _held:
        with _through_outages():
            for id in list(_held):
                tasks.release(id)
        os._exit(0)


@contextmanager
def _through_outages() -> Iterator[None]:
    try:
        yield
    except (RedisError, *database.UNAVAILABLE) as error:
        log.warning("The sweep will try again: %s", error)
        database.reconnect()
