"""Agents that the kernel drives: in the workers, or in a CLI that reports here."""

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from jobs import batches, drives, loops
from jobs.batching import BatchPlan, Resumption
from jobs.drives import NewDrive
from jobs.loops import Decision, Holding, Pulse
from jobs.paging import Page
from jobs.projects import ProjectView
from jobs.runs import RunSummary
from store import prompt_gates
from webapp.bodies import MOST_LOOP_BYTES, body, reply

blueprint = Blueprint("loops", __name__)


@blueprint.get("/agents")
def startable() -> ResponseReturnValue:
    return reply(Page(drives.startable(), None))


@blueprint.post("/projects/<project>/drives")
def start(project: ProjectView) -> ResponseReturnValue:
    return reply(batches.report(drives.start(project, NewDrive.parse(body()))), 202)


@blueprint.post("/batches/<batch>/drive")
def carry_on(batch: BatchPlan) -> ResponseReturnValue:
    drives.carry_on(batch, Resumption.parse(body()))
    return reply(batches.report(batch), 202)


@blueprint.post("/batches/<batch>/cancel")
def cancel_batch(batch: BatchPlan) -> ResponseReturnValue:
    drives.cancel(batch)
    return reply(batches.report(batch), 202)


@blueprint.post("/runs/<run>/cancel")
def cancel(run: RunSummary) -> ResponseReturnValue:
    loops.cancel(run.id)
    return reply({"id": run.id, "status": run.status}, 202)


@blueprint.post("/runs/<run>/permissions/<int:number>")
def answer(run: RunSummary, number: int) -> ResponseReturnValue:
    loops.answer(run.id, number, Decision.parse(body()))
    return reply({"id": run.id, "status": run.status}, 202)


@blueprint.put("/runs/<run>/loop")
def pulse(run: RunSummary) -> ResponseReturnValue:
    return reply(loops.pulse(g.workspace, run.id, Pulse.parse(body(MOST_LOOP_BYTES))))


@blueprint.route("/prompt-gate/<holder>", methods=["GET", "PUT", "DELETE"])
def prompt_gate(holder: str) -> ResponseReturnValue:
    """PUT takes or renews it, and DELETE releases it."""
    holder = Holding.parse({"holder": holder}).holder
    if request.method == "PUT":
        prompt_gates.take(g.workspace, holder)
    elif request.method == "DELETE":
        prompt_gates.release(g.workspace, holder)
    return reply({"held": prompt_gates.holds(g.workspace, holder)})
