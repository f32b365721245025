"""Changing a test: its wording, its code, its faults and its labels."""

from dataclasses import asdict

from flask import Blueprint, Response, flash, request, url_for
from flask.typing import ResponseReturnValue

from jobs import items
from jobs.authoring import editing, reviewing, suite
from jobs.authoring.orders import Edit
from jobs.authoring.suite import Labels, Listed
from jobs.projects import ProjectView
from webapp.pages import forms, jobs, tests
from world.faults import Fault
from world.refusal import Refusal
from world.values import Record

blueprint = Blueprint("edits", __name__, url_prefix="/projects/<project>/tests/<test>")


@blueprint.get("/<any(wording, code):part>")
def form(project: ProjectView, test: Listed, part: str, refusal: Refusal | None = None) -> Response:
    """With `?job=`, it holds the edit that the job could not prove."""
    tried = items.order_of(project, request.args["job"], 0) if "job" in request.args else {}
    start = _editable(test) | tried
    return forms.render(f"tests/{part}.html", refusal, project=project, test=test, start=start)


@blueprint.post("/<any(wording, code):part>")
def submit(project: ProjectView, test: Listed, part: str) -> ResponseReturnValue:
    typed, now = forms.typed(), _editable(test)
    changed = {n: typed[n] for n in now if n in typed and typed[n] != forms.as_typed(now[n])}
    if not changed and test.no_longer_holds and part == "wording":
        changed = {"text": now["text"]}  # the writer may find another way on the new data
    try:
        if not changed:
            raise Refusal("invalid_input", "Nothing was changed.", "Make an edit, or go back.")
        return jobs.watch(editing.submit(project, test, Edit.parse(changed)))
    except Refusal as refusal:
        return form(project, test, part, refusal)


@blueprint.get("/retry")
def retry(project: ProjectView, test: Listed) -> ResponseReturnValue:
    """Back to the form that an edit came from."""
    job = request.args["job"]
    tried = items.order_of(project, job, 0)
    if "faults" in tried:
        return forms.go(tests.address(test, _anchor="faults"))
    part = "code" if tried.keys() & {"code", "expected"} else "wording"
    return forms.go(url_for(".form", project=project.id, test=test.id, part=part, job=job))


@blueprint.post("/faults")
def add_fault(project: ProjectView, test: Listed) -> ResponseReturnValue:
    given = forms.typed()
    new = {name: given[name] for name in Fault.__dataclass_fields__ if given.get(name)}
    return _set_faults(project, test, [*map(asdict, reviewing.review(test).faults), new])


@blueprint.post("/faults/remove")
def remove_fault(project: ProjectView, test: Listed) -> ResponseReturnValue:
    """A fault is named by its description: a position could mean another one by now."""
    faults = reviewing.review(test).faults
    kept = [asdict(fault) for fault in faults if fault.describe() != request.form["fault"]]
    return _set_faults(project, test, kept)


@blueprint.post("/tags")
def tag(project: ProjectView, test: Listed) -> ResponseReturnValue:
    try:
        suite.label(test.id, Labels.parse({"tags": request.form["tags"].replace(",", " ").split()}))
    except Refusal as refusal:
        fix = "Give up to 20, each of up to 40 letters, digits and the signs . : / - _"
        return tests.show(project, test, Refusal(refusal.code, "Those tags were not saved.", fix))
    flash("The tags are saved.")
    return forms.go(tests.address(test))


@blueprint.post("/archive")
def archive(project: ProjectView, test: Listed) -> ResponseReturnValue:
    suite.label(test.id, Labels.of({"archived": request.form["archived"]}))
    return forms.go(tests.address(test))


def _set_faults(project: ProjectView, test: Listed, faults: list[Record]) -> ResponseReturnValue:
    try:
        return jobs.watch(editing.submit(project, test, Edit.parse({"faults": faults})))
    except Refusal as refusal:
        return tests.show(project, test, refusal)


def _editable(test: Listed) -> dict[str, str]:
    review = reviewing.review(test)
    return {
        "text": review.prompt,
        "criteria": review.criteria or "",
        "title": review.title,
        "persona": review.persona,
        "code": review.code,
        "expected": review.expected_template,
    }
