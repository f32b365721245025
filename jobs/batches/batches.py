"""What a batch found: its rates, its grid of tests by runs, and its gate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jobs.batches import totals
from jobs.batches.batching import BatchPlan, Planned, Slot
from jobs.batches.totals import Totals
from jobs.inputs import Input
from jobs.packing import when
from jobs.paging import PAGE_SIZE, Page, page_of
from jobs.projects import ProjectView
from jobs.refusals import Conflict
from jobs.runs import agents, runs
from jobs.runs.runs import RunSummary
from scoring import gates, statistics
from scoring.gates import Baseline, Gate, Share, Standing
from store.database import one_moment
from store.models import Agent, Batch, BatchTally, Run


class Thresholds(Input):
    min_pass_rate: Share | None = None
    baseline: Baseline | None = None


class Tolerance(Input):
    tolerance: Share = 0


@dataclass(frozen=True)
class Cell(RunSummary):
    reason: str


@dataclass(frozen=True)
class Line(Planned):
    passed: int
    measured: int
    runs: list[Cell | None]
    """One for each round; None where none has started."""


@dataclass(frozen=True)
class BatchReport:
    id: str
    project: str
    agent: str
    repeat: int
    timeout: float
    created_at: str
    status: str
    """running, incomplete (slots are pending and nothing is running) or done."""
    summary: Totals
    tests: list[Line]
    pending: list[Slot]
    retried: list[Cell]
    """Void runs whose slots were given to later ones."""
    driven: bool
    """The workers start its agent."""


@dataclass(frozen=True)
class BatchSummary:
    id: str
    agent: str
    created_at: str
    total: int
    measured: int
    passed: int


def report(batch: BatchPlan) -> BatchReport:
    with one_moment():
        standing = totals.standing(batch)
        placed = cells(Run.batch == batch.id, Run.slot.is_null(False))
        retried = cells(Run.batch == batch.id, Run.slot.is_null())
    tests = lines(batch.plan, batch.repeat, placed)
    slots = ((line, place) for place in range(batch.repeat) for line in tests)
    return BatchReport(
        **{name: value for name, value in vars(batch).items() if name != "plan"},
        status=standing.status,
        summary=standing.summary,
        tests=tests,
        pending=[Slot(test=line.test, round=at + 1) for line, at in slots if not line.runs[at]],
        retried=retried,
        driven=standing.driven,
    )


def cells(*conditions: Any) -> list[Cell]:
    """Oldest first."""
    rows = sorted(runs.selection().where(*conditions), key=lambda row: row.created)
    return [Cell(**vars(runs.summary(row)), reason=row.reason) for row in rows]


def lines(plan: Sequence[Planned], repeat: int, placed: list[Cell]) -> list[Line]:
    at = {(cell.test, cell.round): cell for cell in placed}
    return [_line(each, [at.get((each.test, r + 1)) for r in range(repeat)]) for each in plan]


def listing(
    project: ProjectView, cursor: str | None = None, size: int = PAGE_SIZE
) -> Page[BatchSummary]:
    sums = BatchTally.total, BatchTally.measured, BatchTally.passed
    query = Batch.select(Batch.id, Batch.created, Agent.name, Agent.version, *sums)
    query = query.join_from(Batch, Agent).join_from(Batch, BatchTally).objects()
    mine = query.where(Batch.project == project.id)
    return page_of(mine, cursor, _summary, newest_first=True, size=size)


def gate(found: BatchReport, thresholds: Thresholds) -> Gate:
    least, baseline = thresholds.min_pass_rate, thresholds.baseline
    return gates.judge(_standings(found), found.summary.total, least, baseline)


def baseline(found: BatchReport, given: Tolerance) -> Baseline:
    if not (whole := gate(found, Thresholds())).green:
        message = f"This batch cannot be a baseline. {whole.reasons[0]}"
        raise Conflict("not_measured", message, "Resume it, and retry its void runs.")
    return Baseline(1, found.agent, given.tolerance, _standings(found))


def _summary(row: Any) -> BatchSummary:
    agent, created = agents.name_of(row), when(row.created)
    return BatchSummary(row.id, agent, created, row.total, row.measured, row.passed)


def _standings(found: BatchReport) -> tuple[Standing, ...]:
    return tuple(Standing(t.origin, t.request, t.passed, t.measured) for t in found.tests)


def _line(planned: Planned, cells: list[Cell | None]) -> Line:
    tally = statistics.tally(Counter(cell.verdict for cell in cells if cell and cell.verdict))
    return Line(**vars(planned), **vars(tally), runs=cells)
