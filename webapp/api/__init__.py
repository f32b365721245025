"""The JSON API."""

from flask import Blueprint, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from jobs.accounts import keys
from webapp import scope
from webapp.api import batches, data, hubs, jobs, loops, projects, runs, status, tests

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")
for noun in (status, projects, data, jobs, tests, runs, batches, hubs, loops):
    blueprint.register_blueprint(noun.blueprint)


@blueprint.before_request
def authenticate() -> None:
    key = request.authorization.token if request.authorization else None
    workspace = keys.workspace_of(key) if key else None
    if workspace is None:
        message = "That API key is not known here." if key else "This needs an API key."
        raise Unauthorized(message, www_authenticate=WWWAuthenticate("bearer"))
    scope.enter(workspace)
