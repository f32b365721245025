"""Zendesk's Support API."""

from world.apps.zendesk.routes import people, search, tickets
from world.rest.http import NOT_SERVED, Reply, Trouble
from world.rest.routes import NOT_A_WORD, Vendor, routes_in
from world.values import Record

_ERRORS = {
    400: "InvalidValue",
    401: "Couldn't authenticate you",
    403: "Forbidden",
    404: "RecordNotFound",
    422: "RecordInvalid",
    429: "APIRateLimitExceeded",
    504: "GatewayTimeout",
}


def _error(trouble: Trouble) -> Reply:
    no_route = trouble.code == NOT_SERVED and trouble.status == 404
    name = "InvalidEndpoint" if no_route else _ERRORS.get(trouble.status, "ServiceUnavailable")
    body: Record = {"error": name, "description": trouble.message}
    if trouble.status == 422:
        details = {"base": [{"description": trouble.message, "error": trouble.code}]}
        body |= {"description": "Record validation errors", "details": details}
    return Reply(body, trouble.status)


VENDOR = Vendor(routes_in(tickets, people, search), _error, {"id": NOT_A_WORD})
