"""A worker's drivers: threads of their own, so that no agent holds up writing and scoring."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

from peewee import JOIN, fn

from jobs import logs, settings_file
from jobs.batches import batching
from jobs.loops import drives
from store import database, prompt_gates
from store.models import Batch, Drive, Project, PromptGate, new_id

log = logging.getLogger(__name__)

AT_ONCE = 4
POLL_SECONDS = 0.5
_TROUBLE_SECONDS = 3
_LEAVING_SECONDS = 5


@contextmanager
def working(stop: Event) -> Iterator[None]:
    """On leaving, agents are stopped, and their runs are left to be run again."""
    count = AT_ONCE if settings_file.read().agents else 0
    threads = [Thread(target=_work, args=(stop,), daemon=True) for _ in range(count)]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        deadline = time.monotonic() + _LEAVING_SECONDS
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))


def _work(stop: Event) -> None:
    holder = new_id("driver")
    while not stop.is_set():
        try:
            pause = 0 if _take_a_turn(holder, stop) else POLL_SECONDS
        except Exception:  # the run's lease lapses, and the sweep ends it
            log.exception("A driver failed.")
            database.reconnect()
            pause = _TROUBLE_SECONDS
        stop.wait(pause)


def _take_a_turn(holder: str, stop: Event) -> bool:
    for id, workspace in _waiting():
        batch = batching.find(workspace, id)
        if (named := drives.named(batch.agent)) is None:
            continue
        from jobs.loops import driving  # the protocol's SDK takes a second to load

        with logs.about(batch=id):
            if prompt_gates.take(workspace, holder) and driving.perform(
                workspace, holder, batch, named, stop
            ):
                return True
    return False


def _waiting() -> list[tuple[str, str]]:
    """Batches whose workspace's gate is free. The workspace that has waited longest is first."""
    gate = PromptGate.workspace == Project.workspace
    free = PromptGate.held_until.is_null() | (PromptGate.held_until < time.time())
    going = Drive.select(Drive.batch, Project.workspace).join(Batch).join(Project)
    going = going.join(PromptGate, JOIN.LEFT_OUTER, gate).where(Drive.going, free)
    rows: Any = going.order_by(fn.COALESCE(PromptGate.held_until, 0), Batch.created).tuples()
    return list(rows)
