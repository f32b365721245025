"""Jobs and their items: opening one, following it, and ending each item exactly once."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum

from jobs import projects
from jobs.packing import pack, unpack, when
from jobs.paging import Page, page_of
from jobs.projects import ProjectView
from jobs.refusals import NotFound
from store.database import transaction
from store.models import Item, Job, Project
from world.values import Json, Record
from writers.writer import Usage


class JobKind(StrEnum):
    WRITE = "write"
    SUGGEST = "suggest"
    EDIT = "edit"
    RECHECK = "recheck"
    IMPORT = "import"


class Status(StrEnum):
    RUNNING = "running"
    READY = "ready"
    REJECTED = "rejected"
    FAILED = "failed"


@dataclass(frozen=True)
class KeyChange:
    """The expected outcome and the answer, before a recheck and after."""

    before: str
    after: str
    answer_before: Json
    answer_after: Json


@dataclass(frozen=True)
class ItemView:
    status: Status = Status.RUNNING
    title: str = ""
    request: str = ""
    test_id: str | None = None
    detail: str = ""
    suggestion: str | None = None
    """A rewording that has been proved."""
    suggestion_criteria: str | None = None
    change: KeyChange | None = None
    usage: Usage | None = None


@dataclass(frozen=True)
class JobView:
    id: str
    project: str
    kind: JobKind
    status: str
    items: list[ItemView]
    created_at: str


@dataclass(frozen=True)
class Pending:
    """An item that has not ended, with what a worker needs for it."""

    id: str
    project: ProjectView
    order: Record
    shown: ItemView


class AlreadyEnded(Exception):
    """Another worker ended the item first, or its project was deleted."""


def open_job(
    project: ProjectView, kind: JobKind, orders: Sequence[tuple[Record, ItemView]]
) -> tuple[str, list[str]]:
    """The ids of a new job and its items. Call it in a transaction that owes their tasks."""
    job = Job.create(project=project.id, kind=kind)
    ids = [f"{job.id}.{place:05}" for place in range(len(orders))]
    for id, (order, shown) in zip(ids, orders, strict=True):
        Item.create(id=id, job=job, order=pack(order), outcome=pack(shown))
    return job.id, ids


def pending(item: str) -> Pending:
    row = Item.select(Item, Job, Project).join(Job).join(Project).where(Item.id == item).first()
    if row is None or row.status != Status.RUNNING:
        raise AlreadyEnded
    shown = unpack(ItemView, row.outcome)
    return Pending(row.id, projects.view(row.job.project), json.loads(row.order), shown)


def pending_of(job: str) -> list[str]:
    running = Item.select(Item.id).where(Item.job == job, Item.status == Status.RUNNING)
    return [row.id for row in running.order_by(Item.id)]


@contextmanager
def ending(item: Pending) -> Iterator[None]:
    """A transaction that only one worker gets to make for an item. It must call `end`."""
    with transaction():
        still = Item.update(status=Status.RUNNING).where(Item.id == item.id)
        if not still.where(Item.status == Status.RUNNING).execute():
            raise AlreadyEnded
        yield


def end(item: Pending, status: Status, **outcome: Json) -> None:
    shown = replace(item.shown, status=status, **outcome)
    update = Item.update(status=status, outcome=pack(shown))
    update.where(Item.id == item.id, Item.status == Status.RUNNING).execute()


def give_up(item: str, why: str) -> None:
    end(pending(item), Status.FAILED, detail=why)


def find(project: ProjectView, id: str) -> JobView:
    job = Job.get_or_none(Job.id == id, Job.project == project.id)
    if job is None:
        raise NotFound("job", id)
    return _views([job])[0]


def order_of(project: ProjectView, job: str, position: int) -> Record:
    """What an item asked for, so that its author can correct it and need not type it again."""
    mine = Item.select(Item.order).join(Job).where(Job.id == job, Job.project == project.id)
    row = mine.order_by(Item.id).offset(min(max(position, 0), 2**31)).first()
    if row is None:
        raise NotFound("item of the job", job)
    return dict(json.loads(row.order))


def running(project: ProjectView, kind: JobKind) -> JobView | None:
    jobs = Job.select().join(Item).where(Job.project == project.id, Job.kind == kind)
    job = jobs.where(Item.status == Status.RUNNING).first()
    return _views([job])[0] if job else None


def listing(project: ProjectView, cursor: str | None = None) -> Page[JobView]:
    query = Job.select().where(Job.project == project.id)
    jobs: Page[Job] = page_of(query, cursor, lambda job: job, newest_first=True)
    return Page(_views(jobs.items), jobs.next)


def _views(jobs: list[Job]) -> list[JobView]:
    items: dict[str, list[ItemView]] = {job.id: [] for job in jobs}
    rows = Item.select(Item.job, Item.outcome).where(Item.job.in_(list(items))).order_by(Item.id)
    for row in rows:
        items[row.job_id].append(unpack(ItemView, row.outcome))
    return [_view(job, items[job.id]) for job in jobs]


def _view(job: Job, items: list[ItemView]) -> JobView:
    status = "running" if any(item.status is Status.RUNNING for item in items) else "done"
    return JobView(job.id, job.project_id, JobKind(job.kind), status, items, when(job.created))
