"""Agents that the kernel drives: starting one, following its loop, answering it, stopping it."""

import zlib
from contextlib import suppress
from dataclasses import dataclass

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from jobs.batches.batching import BatchPlan, Resumption
from jobs.loops import drives, loops
from jobs.loops.drives import NewDrive
from jobs.loops.loops import Decision
from jobs.packing import pack
from jobs.projects import ProjectView
from jobs.refusals import Conflict
from jobs.runs.runs import RunSummary
from kernel.report import Progress, Report
from webapp.pages import forms
from world.refusal import Refusal

blueprint = Blueprint("loops", __name__)
blueprint.add_app_template_global(drives.startable, "startable_agents")


@dataclass(frozen=True)
class Shown:
    progress: Progress
    report: Report | None
    """Once it has ended."""

    @property
    def standing(self) -> str:
        """The questions are redrawn only when this changes, so that no click on one is lost."""
        return f"{[each.number for each in self.progress.waiting]} {bool(self.report)}"

    @property
    def seen(self) -> str:
        return f"{self.standing};{zlib.crc32(pack(self.progress).encode())}"


@blueprint.app_template_global()
def loop_of(run: RunSummary) -> Shown | None:
    progress = loops.shown(run.id)
    if progress is None:
        return None
    return Shown(progress, progress if isinstance(progress, Report) else None)


@blueprint.post("/projects/<project>/drives")
def start(project: ProjectView) -> ResponseReturnValue:
    typed = forms.typed()
    given = {name: typed[name] for name in ("agent", "tag", "repeat", "timeout") if typed.get(name)}
    tests = request.form.getlist("test") or None
    try:
        batch = drives.start(project, NewDrive.parse({**given, "tests": tests}))
    except Refusal as refusal:
        return forms.render("loops/new.html", refusal, project=project, tests=tests or [])
    return forms.go(url_for("pages.batches.show", batch=batch.id))


@blueprint.post("/batches/<batch>/cancel")
def cancel_batch(batch: BatchPlan) -> ResponseReturnValue:
    drives.cancel(batch)
    return forms.go(url_for("pages.batches.show", batch=batch.id))


@blueprint.post("/batches/<batch>/drive")
def carry_on(batch: BatchPlan) -> ResponseReturnValue:
    drives.carry_on(batch, Resumption(retry_void=True))
    return forms.go(url_for("pages.batches.show", batch=batch.id))


@blueprint.get("/runs/<run>/loop")
def follow(run: RunSummary) -> ResponseReturnValue:
    driven, seen = loop_of(run), request.headers.get("Seen", "")
    if driven is None:
        return "", 286  # it was ended by hand; htmx stops asking
    if seen == driven.seen:
        return "", 204
    moved = seen.partition(";")[0] != driven.standing
    return forms.render("loops/_news.html", run=run, driven=driven, moved=moved)


@blueprint.post("/runs/<run>/permissions/<int:number>")
def answer(run: RunSummary, number: int) -> ResponseReturnValue:
    loops.answer(run.id, number, Decision(allow=request.form.get("allow") == "yes"))
    return forms.go(url_for("pages.runs.show", run=run.id))


@blueprint.post("/runs/<run>/cancel")
def cancel(run: RunSummary) -> ResponseReturnValue:
    with suppress(Conflict):  # it has just ended, which its page will show
        loops.cancel(run.id)
    return forms.go(url_for("pages.runs.show", run=run.id))
