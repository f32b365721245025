"""Claims on background work. A claim lapses unless its worker keeps renewing it."""

import time

from store.models import Task, Worker

LEASE_SECONDS = 20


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


def unheld(most: int) -> list[Task]:
    """What no worker holds, in the order of its lanes' names, then oldest first."""
    free = Task.select().where(Task.held_until < time.time())
    return list(free.order_by(Task.lane, Task.id).limit(most))


def beat(worker: str) -> None:
    now = time.time()
    insert = Worker.insert(id=worker, seen=now)
    insert.on_conflict(conflict_target=[Worker.id], update={Worker.seen: now}).execute()
    Worker.delete().where(Worker.seen < now - LEASE_SECONDS).execute()


def leave(worker: str) -> None:
    Worker.delete().where(Worker.id == worker).execute()


def live_workers() -> int:
    return int(Worker.select().where(Worker.seen > time.time() - LEASE_SECONDS).count())
