"""A worker's lines to outside servers: a thread and a connection for each, until its run ends."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from jobs import settings_file
from store import database, lines
from store.models import Line, new_id

log = logging.getLogger(__name__)

MOST_LINES = 32
POLL_SECONDS = 0.05
_RENEW_SECONDS = 1
_LEAVING_SECONDS = 5


@contextmanager
def working(stop: Event) -> Iterator[None]:
    """On leaving, connections are closed, and their lines are left for another worker."""
    if not settings_file.read().servers:
        yield
        return
    thread = Thread(target=_attend, args=(stop,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_LEAVING_SECONDS)


def _attend(stop: Event) -> None:
    from jobs.hubs import relaying  # the protocol's SDK takes a second to load

    owner, servers = new_id("switchboard"), settings_file.read().servers
    open_lines: dict[str, tuple[Thread, Event]] = {}

    def connect(line: Line) -> None:
        over = Event()
        thread = Thread(target=relaying.serve, args=(line, servers[line.server], over), daemon=True)
        open_lines[line.id] = thread, over
        thread.start()

    renewed = 0.0
    while not stop.wait(POLL_SECONDS):
        try:
            if time.monotonic() - renewed > _RENEW_SECONDS:
                renewed = time.monotonic()
                for id in open_lines.keys() - lines.renew(owner):
                    open_lines.pop(id)[1].set()
            line = lines.claim(owner, list(servers)) if len(open_lines) < MOST_LINES else None
            if line and line.id not in open_lines:
                connect(line)
        except database.UNAVAILABLE as error:
            log.warning("The database is away: %s", error)
            database.reconnect()
            stop.wait(_RENEW_SECONDS)
    for _, over in open_lines.values():
        over.set()
    for thread, _ in open_lines.values():
        thread.join(_LEAVING_SECONDS)
    with suppress(*database.UNAVAILABLE):
        lines.hand_back(owner)
