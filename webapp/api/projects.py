"""The workspace and its projects."""

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue

from jobs import projects, workspaces
from jobs.projects import NewProject, ProjectChange, ProjectView
from jobs.settings import settings
from webapp.bodies import body, reply

blueprint = Blueprint("projects", __name__)


@blueprint.get("/workspace")
def workspace() -> ResponseReturnValue:
    allowance = workspaces.allowance(g.workspace)
    return reply({"id": g.workspace, "writer": settings().writer, "daily_tests": allowance})


@blueprint.get("/projects")
def listing() -> ResponseReturnValue:
    return reply(projects.listing(g.workspace, request.args.get("cursor")))


@blueprint.post("/projects")
def create() -> ResponseReturnValue:
    return reply(projects.create(g.workspace, NewProject.parse(body())), 201)


@blueprint.get("/projects/<project>")
def show(project: ProjectView) -> ResponseReturnValue:
    return reply(project)


@blueprint.patch("/projects/<project>")
def change(project: ProjectView) -> ResponseReturnValue:
    return reply(projects.change(project, ProjectChange.parse(body())))


@blueprint.delete("/projects/<project>")
def delete(project: ProjectView) -> ResponseReturnValue:
    projects.delete(project)
    return "", 204
