"""The pages. Those of a workspace need its cookie, and every form needs its CSRF token."""

from flask import Blueprint, Flask
from htmx_flask import Htmx

from webapp.pages import (
    batches,
    comparisons,
    data,
    edits,
    filters,
    headers,
    imports,
    jobs,
    loops,
    projects,
    requests,
    runs,
    session,
    settings,
    tests,
)

blueprint = Blueprint("pages", __name__)
blueprint.before_request(session.require)
for noun in (projects, tests, edits, requests, jobs, data, imports, settings):
    blueprint.register_blueprint(noun.blueprint)
for noun in (runs, batches, comparisons, loops):
    blueprint.register_blueprint(noun.blueprint)


def install(app: Flask) -> None:
    Htmx(app)
    session.install(app)
    filters.install(app)
    app.after_request(headers.add)
    app.register_blueprint(blueprint)
