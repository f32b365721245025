"""Tests: listing, reviewing, editing, and exchanging them as files."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from jobs import editing, exchanging, reviewing, suite
from jobs.exchanging import Files
from jobs.orders import Edit
from jobs.paging import Page
from jobs.projects import ProjectView
from jobs.suite import Filters, Labels, Listed
from webapp.bodies import body, reply

blueprint = Blueprint("tests", __name__)

MOST_IMPORT_BYTES = 64 * 2**20


@blueprint.get("/projects/<project>/tests")
def listing(project: ProjectView) -> ResponseReturnValue:
    return reply(suite.listing(project, Filters.of(request.args)))


@blueprint.get("/tests/<test>")
@blueprint.get("/projects/<project>/tests/<test>")
def show(test: Listed, project: ProjectView | None = None) -> ResponseReturnValue:
    return reply(test)


@blueprint.get("/projects/<project>/tests/<test>/review")
def review(project: ProjectView, test: Listed) -> ResponseReturnValue:
    return reply(reviewing.review(test, request.args.get("version", type=int)))


@blueprint.get("/projects/<project>/tests/<test>/versions")
def history(project: ProjectView, test: Listed) -> ResponseReturnValue:
    return reply(Page(reviewing.history(test), None))


@blueprint.patch("/projects/<project>/tests/<test>")
def edit(project: ProjectView, test: Listed) -> ResponseReturnValue:
    return reply(editing.submit(project, test, Edit.parse(body())), 202)


@blueprint.patch("/projects/<project>/tests/<test>/labels")
def label(project: ProjectView, test: Listed) -> ResponseReturnValue:
    suite.label(test.id, Labels.parse(body()))
    return reply(suite.find(project, test.id))


@blueprint.get("/projects/<project>/export")
def export(project: ProjectView) -> ResponseReturnValue:
    return reply({"files": exchanging.export(project)})


@blueprint.post("/projects/<project>/import")
def import_(project: ProjectView) -> ResponseReturnValue:
    return reply(exchanging.submit(project, Files.parse(body(MOST_IMPORT_BYTES)).files), 202)
