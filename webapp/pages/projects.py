"""The workspace's projects."""

from flask import Blueprint, g, request, url_for
from flask.typing import ResponseReturnValue

from jobs import projects
from jobs.authoring import suite
from jobs.projects import NewProject
from webapp.pages import forms
from world.refusal import Refusal

blueprint = Blueprint("projects", __name__)


@blueprint.get("/projects")
@blueprint.get("/")
def listing() -> ResponseReturnValue:
    page = projects.listing(g.workspace, request.args.get("cursor"))
    summaries = suite.summaries(page.items)
    return forms.render("projects/list.html", page=page, summaries=summaries)


@blueprint.get("/projects/new")
def new() -> ResponseReturnValue:
    return forms.render("projects/new.html")


@blueprint.post("/projects/new")
def create() -> ResponseReturnValue:
    try:
        project = projects.create(g.workspace, NewProject.of(forms.typed()))
    except Refusal as refusal:
        return forms.render("projects/new.html", refusal)
    return forms.go(url_for("pages.tests.listing", project=project.id))
