"""What a batch found: its rates, its grid of tests by runs, and its gate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jobs import agents, runs
from jobs.batching import BatchPlan, Planned, Slot
from jobs.inputs import Input
from jobs.packing import when
from jobs.paging import PAGE_SIZE, Page, page_of
from jobs.projects import ProjectView
from jobs.refusals import Conflict
from jobs.runs import RunSummary
from scoring import gates, statistics
from scoring.gates import Baseline, Gate, Share, Standing
from scoring.sheet import Verdict
from scoring.statistics import Tally
from store.models import Agent, Batch, BatchTally, Drive, Run

_MOST_K = 10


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
class Totals:
    total: int
    measured: int
    passed: int
    failed: int
    void: int
    missing: int
    """Not started, or not yet graded."""
    pass_rate: float | None
    interval: tuple[float, float] | None
    pass_k: dict[int, float]
    calls: int
    seconds: float
    tokens: int | None
    cost: float | None
    usage_reported: int
    """How many runs the tokens and the cost come from."""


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
    drive = Drive.get_or_none(Drive.batch == batch.id)  # first: its last run ends before it does
    rows = list(runs.selection().where(Run.batch == batch.id).order_by(Run.created))
    cells = [(row.slot, Cell(**vars(runs.summary(row)), reason=row.reason)) for row in rows]
    placed = {(cell.test, cell.round): cell for slot, cell in cells if slot}
    rounds = range(1, batch.repeat + 1)
    lines = [_line(each, [placed.get((each.test, r)) for r in rounds]) for each in batch.plan]
    pending = [
        Slot(test=p.test, round=r) for r in rounds for p in batch.plan if (p.test, r) not in placed
    ]
    going = (drive and drive.going) or any(cell.status != "done" for cell in placed.values())
    return BatchReport(
        **{name: value for name, value in vars(batch).items() if name != "plan"},
        status="running" if going else "incomplete" if pending else "done",
        summary=_totals(lines, list(placed.values()), batch.repeat),
        tests=lines,
        pending=pending,
        retried=[cell for slot, cell in cells if not slot],
        driven=drive is not None,
    )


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


def _totals(lines: Sequence[Line], cells: Sequence[Cell], repeat: int) -> Totals:
    tallies = [Tally(line.passed, line.measured) for line in lines]
    measured, passed = sum(t.measured for t in tallies), sum(t.passed for t in tallies)
    void = sum(cell.verdict is Verdict.VOID for cell in cells)
    ks = dict.fromkeys([*range(1, min(repeat, _MOST_K) + 1), repeat])
    every_time = {k: statistics.pass_every_time(tallies, k) for k in ks}
    tokens = [cell.tokens for cell in cells if cell.tokens is not None]
    costs = [cell.cost for cell in cells if cell.cost is not None]
    return Totals(
        total=len(lines) * repeat,
        measured=measured,
        passed=passed,
        failed=measured - passed,
        void=void,
        missing=len(lines) * repeat - measured - void,
        pass_rate=statistics.pass_rate(tallies),
        interval=statistics.interval(tallies),
        pass_k={k: chance for k, chance in every_time.items() if chance is not None},
        calls=sum(cell.call_count for cell in cells),
        seconds=round(sum(cell.seconds or 0 for cell in cells), 3),
        tokens=sum(tokens) if tokens else None,
        cost=round(sum(costs), 6) if costs else None,
        usage_reported=sum(cell.tokens is not None or cell.cost is not None for cell in cells),
    )
