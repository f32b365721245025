"""Jobs: watching one, listing them, and starting a recheck."""

from flask import Blueprint, url_for
from flask.typing import ResponseReturnValue
from htmx_flask import request

from jobs import items, rechecking
from jobs.items import ItemView, JobKind, JobView, Status
from jobs.projects import ProjectView
from jobs.refusals import Conflict
from webapp.pages import forms, tests

blueprint = Blueprint("jobs", __name__, url_prefix="/projects/<project>")


@blueprint.get("/jobs")
def listing(project: ProjectView) -> ResponseReturnValue:
    page = items.listing(project, request.args.get("cursor"))
    return forms.render("jobs/list.html", project=project, page=page)


@blueprint.get("/jobs/<job>")
def show(project: ProjectView, job: str) -> ResponseReturnValue:
    """A poll says how many items it saw running, and gets nothing until that has changed."""
    if request.htmx and (seen := request.args.get("running", type=int)):
        now = items.find(project, job, in_brief=True)
        if seen == now.counts[Status.RUNNING] and not now.items[0].progress:
            return "", 204
    found = items.find(project, job)
    placed = list(enumerate(found.items))
    if found.kind in (JobKind.RECHECK, JobKind.IMPORT):
        placed.sort(key=lambda pair: _needs_a_look(pair[1]), reverse=True)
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


def _needs_a_look(item: ItemView) -> tuple[bool, bool]:
    return item.status is Status.FAILED, item.change is not None
