"""Runs as they are listed and read."""

from dataclasses import dataclass
from typing import Any

from jobs import showing, snapshots
from jobs.authoring import versions
from jobs.inputs import Input, Text
from jobs.loops import loops
from jobs.packing import unpack, when
from jobs.paging import Page, page_of
from jobs.projects import ProjectView
from jobs.refusals import NotFound
from jobs.runs import agents, calling
from jobs.runs.running import Ending, ReportedUsage
from jobs.showing import ShownCall, ShownChange
from kernel.report import Progress
from kernel.terminals import Terminal
from scoring.sheet import Sheet, Verdict
from store.models import Agent, Project, Run
from world.values import Json

_HEAVY = {"sheet", "ending"}


class RunFilters(Input):
    test: Text | None = None
    agent: Text | None = None
    verdict: Verdict | None = None
    cursor: Text | None = None


@dataclass(frozen=True)
class RunSummary:
    id: str
    label: str
    project: str
    test: str
    test_version: int
    title: str
    agent: str
    batch: str | None
    round: int
    status: str
    verdict: Verdict | None
    call_count: int
    """Counted when the run ends."""
    seconds: float | None
    tokens: int | None
    """Like the cost, from the agent's own report; None when it made none."""
    cost: float | None
    created_at: str
    release: str | None
    """A probe's or a hub task's, like the arm and the handle."""
    arm: str | None
    handle: str | None


@dataclass(frozen=True)
class RunReport(RunSummary):
    prompt: str
    reason: str
    sheet: Sheet
    answer: Json
    calls: list[ShownCall]
    changes: list[ShownChange]
    documents_served: int
    usage: ReportedUsage | None
    output: str
    terminal: Terminal | None
    loop: Progress | None
    """If the kernel drives its agent: the transcript and the permissions, live."""


def find(workspace: str, id: str) -> RunSummary:
    run = (
        selection()
        .join_from(Run, Project)
        .where(Run.id == id, Project.workspace == workspace)
        .first()
    )
    if run is None:
        raise NotFound("run", id)
    return summary(run)


def listing(project: ProjectView, filters: RunFilters) -> Page[RunSummary]:
    # With a narrower filter the project is only checked, lest SQLite walk all of its runs.
    narrowed = filters.agent or filters.test
    query = selection().where((Run.project.concat("") if narrowed else Run.project) == project.id)
    if filters.agent:
        query = query.where(Run.agent == agents.find(project, filters.agent))
    for column, wanted in ((Run.test, filters.test), (Run.verdict, filters.verdict)):
        query = query.where(column == wanted) if wanted else query
    return page_of(query, filters.cursor, summary, newest_first=True)


def report(id: str) -> RunReport:
    run = Run.get_by_id(id)
    pinned, calls = versions.pinned(run.test_id, run.version), calling.recorded(id)
    data = snapshots.load(pinned.snapshot)
    ending = unpack(Ending, run.ending) if run.ending else Ending()
    graded = run.status == "done"
    return RunReport(
        **{**vars(summary(run)), "call_count": len(calls)},
        prompt=pinned.draft.request,
        reason=run.reason if graded else "",
        sheet=unpack(Sheet, str(run.sheet)) if graded else Sheet(()),
        answer=ending.answer,
        calls=showing.calls(data, calls),
        changes=showing.changes(data, calls),
        documents_served=sum(len(ids) for call in calls for ids in call.served.values()),
        usage=ending.usage,
        output=ending.output,
        terminal=ending.loop.terminal if ending.loop else None,
        loop=ending.loop or loops.live(id),
    )


def selection() -> Any:
    """Runs with their agents, without the columns that only a report needs."""
    light = [field for field in Run._meta.sorted_fields if field.name not in _HEAVY]
    return Run.select(*light, Agent).join(Agent)


def summary(run: Run) -> RunSummary:
    return RunSummary(
        id=run.id,
        label=run.label,
        project=run.project_id,
        test=run.test_id,
        test_version=run.version,
        title=run.title,
        agent=agents.name_of(run.agent),
        batch=run.batch_id,
        round=run.round,
        status=run.status,
        verdict=Verdict(run.verdict) if run.verdict and run.status == "done" else None,
        call_count=run.calls,
        seconds=round(run.ended - run.created, 3) if run.ended else None,
        tokens=run.tokens,
        cost=run.cost,
        created_at=when(run.created),
        release=run.release,
        arm=run.arm,
        handle=run.handle,
    )
