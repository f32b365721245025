"""Whether background work is moving: workers, queues, and what has failed lately."""

import time
from dataclasses import dataclass

from peewee import fn
from redis import RedisError

from jobs import dispatch
from jobs.dispatch import Lane
from jobs.items import ItemView, Status
from jobs.packing import unpack, when
from jobs.settings import settings
from store import tasks
from store.models import Item, Job, Project, Task, Worker

FAILURE_DAYS = 7
MOST_FAILURES = 50


@dataclass(frozen=True)
class WorkerView:
    id: str
    seen_at: str


@dataclass(frozen=True)
class QueueView:
    """One workspace's tasks in a lane."""

    lane: Lane
    waiting: int
    held: int
    oldest_at: str | None
    """When the one that has waited longest was asked for."""


@dataclass(frozen=True)
class Failure:
    project: str
    project_name: str
    job: str
    title: str
    detail: str
    gave_up: bool
    """Answerkey itself failed; the request may be sound."""
    created_at: str


@dataclass(frozen=True)
class StatusView:
    workers: list[WorkerView]
    redis: bool | None
    """Whether it answers; None where there is none to ask."""
    queues: list[QueueView]
    failures: list[Failure]


def of(workspace: str) -> StatusView:
    alive = Worker.select().where(Worker.seen > time.time() - tasks.LEASE_SECONDS)
    workers = [WorkerView(row.id, when(row.seen)) for row in alive.order_by(Worker.id)]
    queues = [_queue(workspace, lane) for lane in Lane]
    return StatusView(workers, _redis_answers(), queues, _failures(workspace))


def _redis_answers() -> bool | None:
    if not settings().redis_url:
        return None
    try:
        return bool(dispatch.queues()[Lane.AWAITED].connection.ping())
    except RedisError:
        return False


def _queue(workspace: str, lane: Lane) -> QueueView:
    ours, now = Task.select().where(Task.workspace == workspace, Task.lane == lane), time.time()
    unheld = ours.select(fn.COUNT(Task.id), fn.MIN(Task.created)).where(Task.held_until < now)
    waiting, oldest = unheld.scalar(as_tuple=True)
    held = ours.where(Task.held_until >= now).count()
    return QueueView(lane, waiting, held, when(oldest) if oldest else None)


def _failures(workspace: str) -> list[Failure]:
    rows = Item.select(Item.outcome, Job, Project.id, Project.name).join(Job).join(Project)
    lately = Job.created > time.time() - FAILURE_DAYS * 86_400
    failed = rows.where(Project.workspace == workspace, lately, Item.status == Status.FAILED)
    return [_failure(row) for row in failed.order_by(-Job.created, Item.id).limit(MOST_FAILURES)]


def _failure(row: Item) -> Failure:
    item, job = unpack(ItemView, row.outcome), row.job
    title, project = item.title or item.request, job.project
    return Failure(
        project.id, project.name, job.id, title, item.detail, item.gave_up, when(job.created)
    )
