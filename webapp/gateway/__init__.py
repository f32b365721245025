"""What an agent reaches: its run's apps, opened by its run's token and nothing else."""

from flask import Blueprint, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from jobs import calling
from jobs.calling import LiveRun, NoSuchRun
from webapp.bodies import body
from webapp.gateway import mcp as protocol
from world.refusal import Refusal

blueprint = Blueprint("gateway", __name__, url_prefix="/gateway/<run>")

_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]


@blueprint.post("/mcp", strict_slashes=False)
def mcp(run: str) -> ResponseReturnValue:
    live = _enter(run)
    try:
        message = body()
    except BadRequest as error:
        live.confirm()
        return protocol.unreadable(str(error.description)), 400
    answer, status = protocol.respond(live, message)
    return ("", status) if answer is None else (jsonify(answer), status)


@blueprint.route("/apps/<app>", methods=_METHODS)
@blueprint.route("/apps/<app>/<path:route>", methods=_METHODS)
def vendor(run: str, app: str, route: str = "") -> ResponseReturnValue:
    _enter(run).confirm()
    message = f"{request.method} /{route} of {app} is not served."
    return {"error": Refusal("not_served", message, "Use the run's mcp_url.").as_json()}, 501


@blueprint.errorhandler(NoSuchRun)
def shut_out(error: NoSuchRun) -> ResponseReturnValue:
    fix = "Send the run's own token as `Authorization: Bearer TOKEN`, before the run ends."
    refusal = Refusal("unauthorized", "This token opens no run that is still going.", fix)
    return {"error": refusal.as_json()}, 401, {"WWW-Authenticate": "Bearer"}


def _enter(run: str) -> LiveRun:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise NoSuchRun
    return calling.enter(run, token.strip())
