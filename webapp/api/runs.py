"""Runs: starting one, finishing it, and reading its verdict."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from jobs import grading, running, runs
from jobs.grading import Regrade
from jobs.projects import ProjectView
from jobs.running import Ending, NewRun, Started
from jobs.runs import RunFilters, RunSummary
from jobs.suite import Listed
from scoring.sheet import Row
from webapp.bodies import MOST_LOOP_BYTES, body, reply
from world.values import Record

blueprint = Blueprint("runs", __name__)


@blueprint.post("/projects/<project>/tests/<test>/runs")
def start(project: ProjectView, test: Listed) -> ResponseReturnValue:
    return reply(with_addresses(running.start(project, test, NewRun.parse(body()))), 201)


@blueprint.get("/projects/<project>/runs")
def listing(project: ProjectView) -> ResponseReturnValue:
    return reply(runs.listing(project, RunFilters.of(request.args)))


@blueprint.get("/runs/<run>")
def show(run: RunSummary) -> ResponseReturnValue:
    report = dict(vars(runs.report(run.id)))
    rows = [_row(row) for row in report.pop("sheet").rows]
    return reply({**report, "rows": rows})


@blueprint.post("/runs/<run>/finish")
def finish(run: RunSummary) -> ResponseReturnValue:
    running.finish(run.id, Ending.parse(body(MOST_LOOP_BYTES)))
    return reply({"id": run.id, "status": "scoring"}, 202)


@blueprint.post("/runs/<run>/regrade")
def regrade(run: RunSummary) -> ResponseReturnValue:
    grading.regrade(run.id, Regrade.parse(body()))
    return reply({"id": run.id, "status": "scoring"}, 202)


def with_addresses(run: Started) -> Record:
    apps = {
        app: {"url": url_for("gateway.vendor", run=run.id, app=app, _external=True)}
        for app in run.apps
    }
    return {
        **vars(run),
        "mcp_url": url_for("gateway.mcp", run=run.id, _external=True),
        "apps": apps,
    }


def _row(row: Row) -> Record:
    fields = dict(vars(row))
    return {"class": fields.pop("row_class"), **fields, "detail": row.detail}
