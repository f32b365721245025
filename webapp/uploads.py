"""Reads the form that adds a file to a project, which the page and the API share."""

from flask import request

from world.reading import Upload
from world.refusal import Refusal


def upload() -> Upload:
    file, app = request.files.get("file"), request.form.get("app", "").strip()
    if file is None or not app:
        fix = "Send a multipart form with `file` and `app`."
        raise Refusal(
            "invalid_input", f"The {'app' if file is not None else 'file'} is missing.", fix
        )
    return Upload(
        name=file.filename or "the file",
        content=file.read(),
        app=app,
        table=request.form.get("table") or None,
        mapping=dict(map(_pair, filter(None, request.form.getlist("map")))),
        replace=flag("replace"),
        dates=request.form.get("dates") or None,
        decimal=request.form.get("decimal") or None,
    )


def flag(name: str) -> bool:
    given = request.values.get(name, "").lower()
    if given not in ("", "0", "false", "1", "true", "on"):
        raise Refusal("invalid_input", f"{name} is {given!r}.", "Use true or false.")
    return given in ("1", "true", "on")


def _pair(mapping: str) -> tuple[str, str]:
    theirs, equals, ours = mapping.rpartition("=")
    if not equals:
        raise Refusal("invalid_input", f"{mapping!r} is not a mapping.", "Write THEIRS=OURS.")
    return theirs, ours
