"""The pages. Those of a workspace need its cookie, and every form needs its CSRF token."""

from flask import Blueprint, Flask
from htmx_flask import Htmx

from webapp.pages import filters, headers, projects, session

blueprint = Blueprint("pages", __name__)
blueprint.before_request(session.require)
for noun in (projects,):
    blueprint.register_blueprint(noun.blueprint)


def install(app: Flask) -> None:
    Htmx(app)
    session.install(app)
    filters.install(app)
    app.after_request(headers.add)
    app.register_blueprint(blueprint)
