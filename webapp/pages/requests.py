"""Asking for tests: by writing requests, or by having some suggested."""

from flask import Blueprint, Response, g
from flask.typing import ResponseReturnValue
from htmx_flask import request

from jobs import items, workspaces
from jobs.authoring import suggesting, writing
from jobs.authoring.orders import MOST_CHARACTERS, MOST_REQUESTS, NewJob, NewTest
from jobs.projects import ProjectView
from jobs.settings import settings
from webapp.pages import forms, jobs
from world.refusal import Refusal
from world.values import Record

blueprint = Blueprint("requests", __name__, url_prefix="/projects/<project>")


@blueprint.get("/write")
def form(project: ProjectView) -> ResponseReturnValue:
    """With `?job=` and `?item=`, it holds a request that was not kept."""
    job, position = request.args.get("job"), request.args.get("item", 0, type=int)
    return _form(project, [items.order_of(project, job, position) if job else {}])


@blueprint.post("/write")
def submit(project: ProjectView) -> ResponseReturnValue:
    rows = _rows()
    if "more" in request.form:
        return _form(project, [*rows, {}][:MOST_REQUESTS])
    try:
        return jobs.watch(writing.submit(project, _requests(rows)))
    except Refusal as refusal:
        return _form(project, rows or [{}], refusal)


@blueprint.get("/suggest")
def suggestions(project: ProjectView, refusal: Refusal | None = None) -> Response:
    return forms.render("requests/suggest.html", refusal, **_terms(project))


@blueprint.post("/suggest")
def suggest(project: ProjectView) -> ResponseReturnValue:
    typed = forms.typed()
    asked = {name: typed.get(name) or None for name in ("focus", "difficulty")}
    try:
        job = NewJob.parse({"suggest": request.form.get("suggest", 0, type=int), **asked})
        return jobs.watch(suggesting.submit(project, job))
    except Refusal as refusal:
        return suggestions(project, refusal)


def _form(project: ProjectView, rows: list[Record], refusal: Refusal | None = None) -> Response:
    template = "requests/_form.html" if request.htmx else "requests/write.html"
    return forms.render(template, refusal, rows=rows, **_terms(project))


def _terms(project: ProjectView) -> Record:
    return {
        "project": project,
        "allowance": workspaces.allowance(g.workspace),
        "writer": settings().writer,
        "most": MOST_REQUESTS,
        "longest": MOST_CHARACTERS,
    }


def _rows() -> list[Record]:
    typed = forms.typed()
    return [
        {
            "text": typed[f"text-{number}"],
            "criteria": typed.get(f"criteria-{number}") or None,
            "kind": typed.get(f"kind-{number}") or None,
            "apps": request.form.getlist(f"apps-{number}") or None,
        }
        for number in range(1, MOST_REQUESTS + 1)
        if f"text-{number}" in typed
    ]


def _requests(rows: list[Record]) -> list[NewTest]:
    """Rows left blank are skipped, and a refusal calls a row by its number on the form."""
    filled = []
    for number, row in enumerate(rows, 1):
        try:
            if row["text"].strip() or row["criteria"]:
                filled.append(NewTest.parse(row))
        except Refusal as wrong:
            raise Refusal(wrong.code, f"Request {number}, {wrong.message}", wrong.fix) from None
    if not filled:
        raise Refusal("invalid_input", "There is no request.", "Write one, and send it again.")
    return filled
