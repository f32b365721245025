"""Slack's Web API."""

import re

from world.apps.slack.routes import directory, messages
from world.rest.http import NOT_SERVED, Reply, Trouble
from world.rest.routes import Vendor, routes_in

_ERRORS = {
    "unauthorized": "invalid_auth",
    "rate_limited": "ratelimited",
    "server_error": "service_unavailable",
    "timeout": "request_timeout",
    "already_taken": "name_taken",
    "bad_request": "invalid_arguments",
}


def _error(trouble: Trouble) -> Reply:
    """Slack refuses with a 200; only a rate limit or an outage has a status of its own."""
    outage = trouble.status == 429 or trouble.status >= 500
    details = {"response_metadata": {"messages": [f"[ERROR] {trouble.message}"]}}
    body = {"ok": False, "error": _name(trouble), **details}
    return Reply(body, trouble.status if outage else 200)


def _name(trouble: Trouble) -> str:
    if trouble.code == NOT_SERVED:
        return "unknown_method" if trouble.status == 404 else "invalid_arguments"
    if trouble.code == "not_your_message":
        return f"cant_{trouble.path.rpartition('.')[2]}_message"
    if trouble.code == "not_found" and (noun := re.match(r"There is no (\w+)", trouble.message)):
        return f"{noun[1]}_not_found"
    return _ERRORS.get(trouble.code, trouble.code)


VENDOR = Vendor(
    routes_in(directory, messages),
    _error,
    body_is_params=True,
    finish=lambda _, body: {"ok": True, **body},
)
