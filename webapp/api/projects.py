"""The workspace and its projects."""

from dataclasses import dataclass

from flask import g

from jobs import projects, workspaces
from jobs.paging import Page
from jobs.projects import NewProject, ProjectChange, ProjectView
from jobs.settings import settings
from webapp.api.routes import Routes

blueprint = Routes("projects", __name__)


@dataclass(frozen=True)
class Workspace:
    id: str
    writer: str
    daily_tests: workspaces.Allowance


@blueprint.get("/workspace")
def workspace() -> Workspace:
    """The key's workspace: its writer, and how many tests it may still ask for today."""
    return Workspace(g.workspace, settings().writer, workspaces.allowance(g.workspace))


@blueprint.get("/projects")
def listing(cursor: str | None = None) -> Page[ProjectView]:
    """List the projects."""
    return projects.listing(g.workspace, cursor)


@blueprint.post("/projects", 201)
def create(new: NewProject) -> ProjectView:
    """Make a project, empty unless it names a scenario."""
    return projects.create(g.workspace, new)


@blueprint.get("/projects/<project>")
def show(project: ProjectView) -> ProjectView:
    """Read a project."""
    return project


@blueprint.patch("/projects/<project>")
def change(project: ProjectView, given: ProjectChange) -> ProjectView:
    """Change a project's name or policy."""
    return projects.change(project, given)


@blueprint.delete("/projects/<project>", 204)
def delete(project: ProjectView) -> None:
    """Delete a project, with its data, tests and runs."""
    projects.delete(project)
