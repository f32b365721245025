"""Workers, this workspace's queues, and its failed jobs."""

from flask import Blueprint, g
from flask.typing import ResponseReturnValue

from jobs import status
from webapp.bodies import reply

blueprint = Blueprint("status", __name__)


@blueprint.get("/status")
def show() -> ResponseReturnValue:
    return reply(status.of(g.workspace))
