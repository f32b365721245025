"""Runs: starting one, finishing it, and reading its verdict."""

from dataclasses import dataclass
from typing import Annotated

from flask import url_for

from jobs.authoring.suite import Listed
from jobs.paging import Page
from jobs.projects import ProjectView
from jobs.runs import grading, running, runs
from jobs.runs.grading import Regrade
from jobs.runs.running import Ending, NewRun, Started
from jobs.runs.runs import RunFilters, RunReport, RunSummary
from scoring.sheet import Row, RowClass
from webapp.api.routes import Routes
from webapp.api.schemas import Shaped
from webapp.bodies import MOST_LOOP_BYTES
from world.values import Record

blueprint = Routes("runs", __name__)


@dataclass(frozen=True)
class Accepted:
    id: str
    status: str


@dataclass(frozen=True)
class Address:
    url: str
    """It stands where the vendor's host would, and takes the run's token."""


NewlyStarted = Annotated[Record, Shaped("Started", Started, apps=dict[str, Address], mcp_url=str)]
_Row = Annotated[
    Record, Shaped("GradedRow", Row, row_class=None, detail=str, **{"class": RowClass})
]
_Report = Annotated[Record, Shaped("RunReport", RunReport, sheet=None, rows=list[_Row])]


@blueprint.post("/projects/<project>/tests/<test>/runs", 201)
def start(project: ProjectView, test: Listed, new: NewRun) -> NewlyStarted:
    """Start a run in a copy of its own. 409 while the test needs a recheck."""
    return with_addresses(running.start(project, test, new))


@blueprint.get("/projects/<project>/runs")
def listing(project: ProjectView, filters: RunFilters) -> Page[RunSummary]:
    """List the runs, newest first."""
    return runs.listing(project, filters)


@blueprint.get("/runs/<run>")
def show(run: RunSummary) -> _Report:
    """Read a run: its calls and changes, and once it is done, its verdict and rows."""
    report = dict(vars(runs.report(run.id)))
    rows = [_row(row) for row in report.pop("sheet").rows]
    return {**report, "rows": rows}


@blueprint.post("/runs/<run>/finish", 202, most_bytes=MOST_LOOP_BYTES)
def finish(run: RunSummary, ending: Ending) -> Accepted:
    """End a run and have it graded. Its token stops working. 409 the second time."""
    running.finish(run.id, ending)
    return Accepted(run.id, "scoring")


@blueprint.post("/runs/<run>/regrade", 202)
def regrade(run: RunSummary, how: Regrade) -> Accepted:
    """Grade a run again from its call log."""
    grading.regrade(run.id, how)
    return Accepted(run.id, "scoring")


def with_addresses(run: Started) -> NewlyStarted:
    apps = {
        app: Address(url_for("gateway.vendor", run=run.id, app=app, _external=True))
        for app in run.apps
    }
    return {
        **vars(run),
        "mcp_url": url_for("gateway.mcp", run=run.id, _external=True),
        "apps": apps,
    }


def _row(row: Row) -> _Row:
    fields = dict(vars(row))
    return {"class": fields.pop("row_class"), **fields, "detail": row.detail}
