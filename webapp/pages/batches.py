"""Batches: listing them, one batch's results as they come in, and its downloads."""

from flask import Blueprint, Response, g, request
from flask.typing import ResponseReturnValue
from pydantic_core import to_json

from jobs import batches, projects, reports
from jobs.batches import BatchReport, Line, Tolerance
from jobs.batching import BatchPlan
from jobs.paging import Page, bad_cursor
from jobs.projects import ProjectView
from webapp.pages import forms

blueprint = Blueprint("batches", __name__)

MOST_LINES = 100
MOST_CELLS = 2000


@blueprint.get("/projects/<project>/batches")
def listing(project: ProjectView) -> ResponseReturnValue:
    page = batches.listing(project, request.args.get("cursor"))
    return forms.render("batches/list.html", project=project, page=page)


@blueprint.get("/batches/<batch>")
def show(batch: BatchPlan) -> ResponseReturnValue:
    """The page polls itself with the standing that it has seen, and is redrawn if that is old."""
    report = batches.report(batch)
    totals = report.summary
    counts = totals.passed, totals.failed, totals.void, len(report.pending), len(report.retried)
    standing = "-".join(map(str, (*counts, report.status)))
    if request.headers.get("Seen") == standing:
        return "", 204
    return forms.render(
        "batches/show.html",
        project=projects.find(g.workspace, batch.project),
        batch=report,
        page=_lines(report, request.args.get("cursor", "0")),
        standing=standing,
    )


@blueprint.get(f"/batches/<batch>/report.<any({', '.join(reports.FORMATS)}):format>")
def report(batch: BatchPlan, format: str) -> ResponseReturnValue:
    mimetype, render = reports.FORMATS[format]
    return _download(f"{batch.id}.{format}", mimetype, render(batches.report(batch)))


@blueprint.get("/batches/<batch>/baseline")
def baseline(batch: BatchPlan) -> ResponseReturnValue:
    found = batches.baseline(batches.report(batch), Tolerance.of(request.args))
    return _download("baseline.json", "application/json", f"{to_json(found, indent=2).decode()}\n")


def _lines(report: BatchReport, cursor: str) -> Page[Line]:
    """Once a batch is done its worst tests come first; until then, none changes its place."""
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise bad_cursor(cursor)
    lines = report.tests
    if report.status == "done":
        lines = sorted(lines, key=lambda line: (line.passed - line.measured, line.measured))
    end = int(cursor) + min(MOST_LINES, MOST_CELLS // report.repeat)
    return Page(lines[int(cursor) : end], str(end) if end < len(lines) else None)


def _download(name: str, mimetype: str, content: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(content, mimetype=mimetype, headers=headers)
