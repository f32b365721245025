"""A batch as its page shows it: all of its figures, and one stretch of its tests by runs."""

from dataclasses import dataclass

from jobs.batches import batches, totals
from jobs.batches.batches import Cell, Line
from jobs.batches.batching import BatchPlan
from jobs.batches.totals import Standing
from jobs.paging import Page, bad_cursor
from store.database import one_moment
from store.models import Run

MOST_LINES = 20
MOST_CELLS = 2000


@dataclass(frozen=True)
class Grid:
    standing: Standing
    page: Page[Line]
    running: list[Cell]
    """Of a batch that the workers drive."""
    retried: list[Cell]


def of(batch: BatchPlan, cursor: str = "0") -> Grid:
    """Once a batch is done its worst tests come first; until then, none changes its place."""
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise bad_cursor(cursor)
    start = int(cursor)
    end = start + min(MOST_LINES, MOST_CELLS // batch.repeat)
    mine, freed = Run.batch == batch.id, Run.slot.is_null()
    with one_moment():
        standing, plan = totals.standing(batch), list(batch.plan)
        if standing.status == "done":
            worst = {test: (p - m, m) for test, (p, m) in standing.by_test.items()}
            plan.sort(key=lambda planned: worst[planned.test])
        shown = plan[start:end]
        placed = batches.cells(mine, ~freed, Run.test.in_([each.test for each in shown]))
        going = standing.driven and standing.status == "running"
        return Grid(
            standing,
            Page(batches.lines(shown, batch.repeat, placed), str(end) if plan[end:] else None),
            batches.cells(mine, Run.status == "running") if going else [],
            batches.cells(mine, freed),
        )
