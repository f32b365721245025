"""A project's data."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from jobs import browsing, importing, long_imports
from jobs.paging import Page
from jobs.projects import ProjectView
from webapp import uploads
from webapp.bodies import reply

blueprint = Blueprint("data", __name__, url_prefix="/projects/<project>/data")


@blueprint.get("")
def tables(project: ProjectView) -> ResponseReturnValue:
    return reply(Page(browsing.tables(project), None))


@blueprint.post("")
def add(project: ProjectView) -> ResponseReturnValue:
    upload, dry_run = uploads.upload(), uploads.flag("dry_run")
    if uploads.flag("background"):
        return reply(long_imports.submit(project, upload, dry_run), 202)
    return reply(importing.add(project, upload, dry_run))


@blueprint.post("/undo")
def undo(project: ProjectView) -> ResponseReturnValue:
    return reply(importing.undo(project))


@blueprint.get("/<table>")
def records(project: ProjectView, table: str) -> ResponseReturnValue:
    search, cursor = request.args.get("q", ""), request.args.get("cursor")
    return reply(browsing.records(project, table, search, cursor))
