"""Adding a file to a project's data, after a preview, and taking one back."""

import re
from dataclasses import replace

from flask import Blueprint, Response, flash, url_for
from flask.typing import ResponseReturnValue
from htmx_flask import request

from jobs import importing
from jobs.importing import ImportReport, PastImport
from jobs.projects import ProjectView
from jobs.refusals import Conflict
from webapp import uploads
from webapp.pages import data, forms
from world import catalog
from world.reading import Upload
from world.refusal import Refusal
from world.values import Json

blueprint = Blueprint("imports", __name__, url_prefix="/projects/<project>/imports")

_FLAGS = {
    r"--dates dmy": "“Day first”",
    r"--dates mdy": "“Month first”",
    r'--decimal "?\."?': "“Point”",
    r'--decimal "?,"?': "“Comma”",
    r'use --map "[^"]*"': "choose that below",
    r'(:| with) --map( "[^"]*")?': " below",
    r"with --table": "under Table",
    r"use --replace": "tick “Replace the table”",
}


@blueprint.get("")
def form(project: ProjectView) -> ResponseReturnValue:
    return _form(project)


@blueprint.post("")
def submit(project: ProjectView) -> ResponseReturnValue:
    """A preview, unless the button that saves was pressed."""
    saving, shown = "save" in request.form, dict[str, Json]()
    if not (request.files.get("file") and request.form.get("app", "").strip()):
        missing = Refusal("invalid_input", "A file and its app are needed.", "Choose both.")
        return _form(project, missing if saving or not request.htmx else None)
    try:
        upload = uploads.upload()
        if request.form.get("matched") != _subject(upload):
            upload = replace(upload, mapping={})  # those corrections were for another file
        shown = {"subject": _subject(upload), "corrections": upload.mapping}
        report = importing.add(project, upload, dry_run=not saving)
    except Refusal as refusal:
        return _form(project, refusal, **shown)
    if not saving:
        return _form(project, report=report, **shown)
    flash(f"{upload.name[:80]} is in {report.table}: {effect(report)}.")
    return forms.go(url_for("pages.data.tables", project=project.id))


@blueprint.post("/undo")
def undo(project: ProjectView) -> ResponseReturnValue:
    try:
        undone = importing.undo(project)
    except Conflict as refusal:
        return data.tables(project, refusal)
    flash(f"The import of {undone.file[:80]} is undone.")
    return forms.go(url_for("pages.data.tables", project=project.id))


@blueprint.app_template_filter()
def effect(report: ImportReport | PastImport) -> str:
    counts = {"added": report.added, "updated": report.updated, "removed": report.removed}
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "no change"


@blueprint.app_template_filter()
def without_flags(advice: str) -> str:
    """The reader's advice names the CLI's options, where this page has fields."""
    for flag, field in _FLAGS.items():
        advice = re.sub(flag, field, advice)
    return advice


def _form(project: ProjectView, refusal: Refusal | None = None, **shown: Json) -> Response:
    template = "imports/_preview.html" if request.htmx else "imports/form.html"
    apps = sorted({*catalog.shipped(), *project.apps})
    return forms.render(template, refusal, project=project, apps=apps, **shown)


def _subject(upload: Upload) -> str:
    return f"{upload.app}/{upload.table or ''}/{upload.name}"
