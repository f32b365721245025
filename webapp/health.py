"""Says whether requests and jobs can be served."""

from flask import Blueprint
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ServiceUnavailable

from store import tasks

blueprint = Blueprint("health", __name__)


@blueprint.get("/healthz")
def health() -> ResponseReturnValue:
    if not (workers := tasks.live_workers()):
        raise ServiceUnavailable("No worker is alive, so jobs would wait.")
    return {"status": "ok", "workers": workers}
