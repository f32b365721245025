"""Jobs and their items: opening one, following it, and ending each item exactly once."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum

from peewee import SQL, fn

from jobs import projects
from jobs.data.importing import ImportReport
from jobs.packing import pack, unpack, when
from jobs.paging import Page, page_of
from jobs.projects import ProjectView
from jobs.refusals import NotFound
from store.database import plain_rows, transaction
from store.models import Item, Job, Project
from world.reading import Progress
from world.values import Json, Record
from writers.writer import Usage

JOBS_A_PAGE = 10
ITEMS_IN_BRIEF = 10


class JobKind(StrEnum):
    WRITE = "write"
    SUGGEST = "suggest"
    EDIT = "edit"
    RECHECK = "recheck"
    IMPORT = "import"
    """Of tests that were exported."""
    DATA = "data"
    PREVIEW = "preview"
    """Of data. It changes nothing, so it is not listed."""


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
    progress: Progress | None = None
    """While a file of data is being read; and then its report."""
    report: ImportReport | None = None
    gave_up: bool = False
    """It failed through a fault of Answerkey's own."""


@dataclass(frozen=True)
class JobView:
    id: str
    project: str
    kind: JobKind
    status: str
    items: list[ItemView]
    """In a list of jobs, only the first ten."""
    counts: dict[Status, int]
    created_at: str

    @property
    def size(self) -> int:
        return sum(self.counts.values())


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
    ids = [job.id + _suffix(place) for place in range(len(orders))]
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


def advance(item: Pending, progress: Progress) -> None:
    update = Item.update(outcome=pack(replace(item.shown, progress=progress)))
    if not update.where(Item.id == item.id, Item.status == Status.RUNNING).execute():
        raise AlreadyEnded


def give_up(item: str, why: str) -> None:
    end(pending(item), Status.FAILED, detail=why, gave_up=True)


def find(project: ProjectView, id: str, in_brief: bool = False) -> JobView:
    job = Job.get_or_none(Job.id == id, Job.project == project.id)
    if job is None:
        raise NotFound("job", id)
    return _in_brief([job])[0] if in_brief else _whole(job)


def by_concern(job: JobView, most: int | None) -> list[tuple[int, ItemView]]:
    """Items with their places: first those that failed, then those whose outcome changed."""
    changed = Item.outcome.contains('"change":{')  # within text, the quotes would be escaped
    order = (Item.status == Status.FAILED).desc(), changed.desc(), Item.id
    its = Item.select(Item.id, Item.outcome).where(Item.job == job.id)
    rows = plain_rows(its.order_by(*order).limit(most))
    places = [int(id.rpartition(".")[2]) for id, _ in rows]
    return list(zip(places, _unpacked([outcome for _, outcome in rows]), strict=True))


def order_of(project: ProjectView, job: str, position: int) -> Record:
    """What an item asked for, so that its author can correct it and need not type it again."""
    mine = Item.select(Item.order).join(Job).where(Job.id == job, Job.project == project.id)
    row = mine.order_by(Item.id).offset(min(max(position, 0), 2**31)).first()
    if row is None:
        raise NotFound("item of the job", job)
    return dict(json.loads(row.order))


def running(project: ProjectView, kind: JobKind) -> JobView | None:
    """In brief."""
    going = Item.select(Item.job).where(Item.status == Status.RUNNING)
    job = Job.get_or_none(Job.id.in_(going), Job.project == project.id, Job.kind == kind)
    return _in_brief([job])[0] if job else None


def listing(
    project: ProjectView, cursor: str | None = None, size: int = JOBS_A_PAGE
) -> Page[JobView]:
    query = Job.select().where(Job.project == project.id, Job.kind != JobKind.PREVIEW)
    jobs: Page[Job] = page_of(query, cursor, lambda job: job, newest_first=True, size=size)
    return Page([_without_keys(job) for job in _in_brief(jobs.items)], jobs.next)


def _without_keys(job: JobView) -> JobView:
    """An item's detail may give the expected outcome, and no listing holds one."""
    return replace(job, items=[replace(item, detail="", change=None) for item in job.items])


def _suffix(place: int) -> str:
    return f".{place:05}"


def _whole(job: Job) -> JobView:
    rows = plain_rows(Item.select(Item.outcome).where(Item.job == job).order_by(Item.id))
    shown = _unpacked([outcome for (outcome,) in rows])
    return _view(job, shown, Counter(item.status for item in shown))


def _in_brief(jobs: list[Job]) -> list[JobView]:
    """A recheck has an item for each test, so a job's later items are only counted."""
    outcomes: dict[str, list[str]] = {job.id: [] for job in jobs}
    counts = {job.id: Counter[Status]() for job in jobs}
    first = Item.id.between(Job.id + _suffix(0), Job.id + _suffix(ITEMS_IN_BRIEF - 1))
    shown = Job.select(Job.id, Item.outcome).join(Item, on=first).where(Job.id.in_(list(counts)))
    for job, outcome in plain_rows(shown.order_by(Item.id)):
        outcomes[job].append(outcome)
    groups = Item.job, Item.status
    counted = Item.select(*groups, fn.COUNT(SQL("*"))).where(Item.job.in_(list(counts)))
    for job, status, count in plain_rows(counted.group_by(*groups)):
        counts[job][Status(status)] = count
    return [_view(job, _unpacked(outcomes[job.id]), counts[job.id]) for job in jobs]


def _unpacked(outcomes: list[str]) -> list[ItemView]:
    return unpack(list[ItemView], f"[{','.join(outcomes)}]")


def _view(job: Job, items: list[ItemView], counts: Counter[Status]) -> JobView:
    status = "running" if counts[Status.RUNNING] else "done"
    every = {each: counts[each] for each in Status}
    return JobView(
        job.id, job.project_id, JobKind(job.kind), status, items, every, when(job.created)
    )
