"""Jobs: writing, suggesting and rechecking tests."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from jobs import items, rechecking, suggesting, writing
from jobs.orders import NewJob
from jobs.projects import ProjectView
from webapp.bodies import body, reply

blueprint = Blueprint("jobs", __name__, url_prefix="/projects/<project>")


@blueprint.post("/jobs")
def submit(project: ProjectView) -> ResponseReturnValue:
    job = NewJob.parse(body())
    made = (
        writing.submit(project, job.requests) if job.requests else suggesting.submit(project, job)
    )
    return reply(made, 202)


@blueprint.get("/jobs")
def listing(project: ProjectView) -> ResponseReturnValue:
    return reply(items.listing(project, request.args.get("cursor")))


@blueprint.get("/jobs/<job>")
def show(project: ProjectView, job: str) -> ResponseReturnValue:
    return reply(items.find(project, job))


@blueprint.post("/recheck")
def recheck(project: ProjectView) -> ResponseReturnValue:
    return reply(rechecking.submit(project), 202)
