"""What an agent reaches: its run's apps, opened by its run's token and nothing else."""

from contextlib import suppress

from flask import Blueprint, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from jobs.runs import calling
from jobs.runs.calling import SHUT_OUT, LiveRun, NoSuchRun
from webapp.bodies import body
from webapp.gateway import mcp as protocol
from webapp.gateway.vendor import METHODS, vendor
from world.calls import Call
from world.refusal import Refusal

blueprint = Blueprint("gateway", __name__, url_prefix="/gateway/<run>")
blueprint.add_url_rule("/apps/<app>", view_func=vendor, methods=METHODS, strict_slashes=False)
blueprint.add_url_rule("/apps/<app>/<path:route>", view_func=vendor, methods=METHODS)


@blueprint.post("/mcp", strict_slashes=False)
def mcp(run: str) -> ResponseReturnValue:
    live = _enter(run)
    try:
        message = body()
    except BadRequest as error:
        refusal = Refusal("parse_error", str(error.description), "Send one JSON-RPC message.")
        live.turn_away(refusal)
        return protocol.unreadable(refusal), 400
    answer, status = protocol.respond(live, message)
    return ("", status) if answer is None else (jsonify(answer), status)


@blueprint.route("/mcp", methods=["GET", "DELETE"], strict_slashes=False)
def not_allowed(run: str) -> ResponseReturnValue:
    """There is no event stream to open, and no transport session to end."""
    refusal = Refusal("method_not_allowed", f"{request.method} is not served here.", "Use POST.")
    said = {"error": refusal.as_json()}
    with suppress(NoSuchRun):
        _enter(run).witness(Call(f"http {request.method}", {}, {**said, "status": 405}, True))
    return said, 405, {"Allow": "POST"}


@blueprint.errorhandler(NoSuchRun)
def shut_out(error: NoSuchRun) -> ResponseReturnValue:
    return {"error": SHUT_OUT.as_json()}, 401, {"WWW-Authenticate": "Bearer"}


def _enter(run: str) -> LiveRun:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise NoSuchRun
    return calling.enter(run, token.strip())
