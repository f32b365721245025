"""Claims on background work. A claim lapses unless its worker keeps renewing it."""

import time
from typing import Any

from peewee import fn

from store.models import Task, Worker

LEASE_SECONDS = 20


def add(workspace: str, name: str, subject: str, lane: str) -> None:
    """Workspaces take turns: a task follows its own workspace's, but not another's backlog."""
    waiting = Task.select(fn.MIN(Task.turn)).where(Task.lane == lane, Task.tries == 0)
    mine = Task.select(fn.MAX(Task.turn)).where(Task.workspace == workspace, Task.lane == lane)
    turn = max(waiting.scalar() or 0, (mine.scalar() or 0) + 1)
    Task.insert(workspace=workspace, name=name, subject=subject, lane=lane, turn=turn).execute()


def claim_next(lane: str) -> Task | None:
    while free := _unheld(lane).order_by(Task.turn, Task.id).first():
        if task := claim(free.id):
            return task
    return None


def count_unheld(lane: str) -> int:
    return int(_unheld(lane).count())


def claim(id: int) -> Task | None:
    now = time.time()
    update = Task.update(held_until=now + LEASE_SECONDS, tries=Task.tries + 1)
    claimed = update.where(Task.id == id, Task.held_until < now).execute()
    return Task.get_or_none(Task.id == id) if claimed else None


def renew(id: int) -> None:
    Task.update(held_until=time.time() + LEASE_SECONDS).where(Task.id == id).execute()


def release(id: int) -> None:
    """Hand a task back untried."""
    Task.update(held_until=0, tries=Task.tries - 1).where(Task.id == id).execute()


def finish(id: int) -> None:
    Task.delete().where(Task.id == id).execute()


def beat(worker: str) -> None:
    now = time.time()
    insert = Worker.insert(id=worker, seen=now)
    insert.on_conflict(conflict_target=[Worker.id], update={Worker.seen: now}).execute()
    Worker.delete().where(Worker.seen < now - LEASE_SECONDS).execute()


def leave(worker: str) -> None:
    Worker.delete().where(Worker.id == worker).execute()


def live_workers() -> int:
    return int(Worker.select().where(Worker.seen > time.time() - LEASE_SECONDS).count())


def _unheld(lane: str) -> Any:
    return Task.select(Task.id).where(Task.lane == lane, Task.held_until < time.time())
