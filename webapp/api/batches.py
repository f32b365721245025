"""Batches, their gates and reports, and comparing agent versions."""

from flask import Blueprint, Response, g, request
from flask.typing import ResponseReturnValue

from jobs import batches, batching, comparing, reports
from jobs.batches import Thresholds, Tolerance
from jobs.batching import BatchPlan, NewBatch, Resumption, Slot
from jobs.comparing import Pair
from jobs.paging import Page
from jobs.projects import ProjectView
from webapp.api.runs import with_addresses
from webapp.bodies import body, reply

blueprint = Blueprint("batches", __name__)


@blueprint.post("/projects/<project>/batches")
def create(project: ProjectView) -> ResponseReturnValue:
    return reply(batches.report(batching.create(project, NewBatch.parse(body()))), 201)


@blueprint.get("/projects/<project>/batches")
def listing(project: ProjectView) -> ResponseReturnValue:
    return reply(batches.listing(project, request.args.get("cursor")))


@blueprint.get("/batches/<batch>")
def show(batch: BatchPlan) -> ResponseReturnValue:
    return reply(batches.report(batch))


@blueprint.post("/batches/<batch>/runs")
def start(batch: BatchPlan) -> ResponseReturnValue:
    return reply(with_addresses(batching.start(g.workspace, batch, Slot.parse(body()))), 201)


@blueprint.post("/batches/<batch>/resume")
def resume(batch: BatchPlan) -> ResponseReturnValue:
    batching.resume(batch, Resumption.parse(body()))
    return reply(batches.report(batch))


@blueprint.post("/batches/<batch>/gate")
def gate(batch: BatchPlan) -> ResponseReturnValue:
    return reply(batches.gate(batches.report(batch), Thresholds.parse(body())))


@blueprint.get("/batches/<batch>/baseline")
def baseline(batch: BatchPlan) -> ResponseReturnValue:
    return reply(batches.baseline(batches.report(batch), Tolerance.of(request.args)))


@blueprint.get(f"/batches/<batch>/report.<any({', '.join(reports.FORMATS)}):format>")
def report(batch: BatchPlan, format: str) -> ResponseReturnValue:
    mimetype, render = reports.FORMATS[format]
    return Response(render(batches.report(batch)), mimetype=mimetype)


@blueprint.get("/projects/<project>/agents")
def trend(project: ProjectView) -> ResponseReturnValue:
    return reply(Page(comparing.trend(project), None))


@blueprint.get("/projects/<project>/compare")
def compare(project: ProjectView) -> ResponseReturnValue:
    return reply(comparing.compare(project, Pair.of(request.args)))
