"""Jobs: watching one, listing them, and starting a recheck."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from htmx_flask import request

from jobs import items
from jobs.authoring import rechecking
from jobs.items import JobKind, JobView, Status
from jobs.projects import ProjectView
from jobs.refusals import Conflict
from webapp.pages import forms, tests

blueprint = Blueprint("jobs", __name__, url_prefix="/projects/<project>")

MOST_SHOWN = 15


@blueprint.get("/jobs")
def listing(project: ProjectView) -> ResponseReturnValue:
    page = items.listing(project, request.args.get("cursor"))
    return forms.render("jobs/list.html", project=project, page=page)


@blueprint.get("/jobs/<job>")
def show(project: ProjectView, job: str) -> ResponseReturnValue:
    """A poll says how many items it saw running, and gets nothing until that has changed."""
    found = items.find(project, job, in_brief=True)
    same = request.args.get("running", type=int) == found.counts[Status.RUNNING]
    if request.htmx and same and not any(item.progress for item in found.items):
        return "", 204
    placed = list(enumerate(found.items))
    if found.kind in (JobKind.RECHECK, JobKind.IMPORT):
        placed = items.by_concern(found, None if request.args.get("all") else MOST_SHOWN)
    template = "jobs/_items.html" if request.htmx else "jobs/show.html"
    return forms.render(template, project=project, job=found, placed=placed)


@blueprint.post("/recheck")
def recheck(project: ProjectView) -> ResponseReturnValue:
    try:
        return watch(rechecking.submit(project))
    except Conflict as refusal:
        return tests.listing(project, refusal)


@blueprint.get("/recheck/<job>")
def progress(project: ProjectView, job: str) -> ResponseReturnValue:
    return forms.render("jobs/_progress.html", recheck=items.find(project, job, in_brief=True))


def watch(job: JobView) -> ResponseReturnValue:
    return forms.go(url_for("pages.jobs.show", project=job.project, job=job.id))
