"""The pages. Those of a workspace need its cookie, and every form needs its CSRF token."""

from flask import Blueprint, Flask
from htmx_flask import Htmx

from webapp.pages import (
    account,
    batches,
    comparisons,
    data,
    edits,
    filters,
    headers,
    hubs,
    imports,
    jobs,
    joining,
    loops,
    projects,
    requests,
    runs,
    session,
    settings,
    tests,
    waiting,
    workspace,
)

blueprint = Blueprint("pages", __name__)
blueprint.before_request(session.require)
blueprint.before_request(waiting.look)
blueprint.after_request(waiting.tell)
blueprint.register_blueprint(workspace.blueprint)
for noun in (projects, tests, edits, requests, jobs, data, imports, settings):
    blueprint.register_blueprint(noun.blueprint)
for noun in (runs, batches, comparisons, loops, hubs):
    blueprint.register_blueprint(noun.blueprint)


def install(app: Flask) -> None:
    Htmx(app)
    session.install(app)
    filters.install(app)
    app.after_request(headers.add)
    for each in (blueprint, joining.blueprint, account.blueprint):
        app.register_blueprint(each)
