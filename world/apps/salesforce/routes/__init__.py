"""Salesforce's REST API."""

from world.apps.salesforce.routes import objects, queries
from world.rest.http import NOT_SERVED, Reply, Trouble
from world.rest.routes import Vendor, routes_in

_CODES = {
    "unauthorized": "INVALID_SESSION_ID",
    "rate_limited": "REQUEST_LIMIT_EXCEEDED",
    "server_error": "SERVER_UNAVAILABLE",
    "timeout": "REQUEST_RUNNING_TOO_LONG",
    "bad_request": "JSON_PARSER_ERROR",
    "invalid_query": "MALFORMED_QUERY",
    "unsupported_search": "MALFORMED_QUERY",
    "invalid_cursor": "INVALID_QUERY_LOCATOR",
    "invalid_arguments": "FIELD_INTEGRITY_EXCEPTION",
    "read_only_field": "INVALID_FIELD_FOR_INSERT_UPDATE",
    "inactive_owner": "INACTIVE_OWNER_OR_USER",
}
_STATUSES = {422: 400, 429: 403}  # Salesforce's rate limit is a 403


def _error(trouble: Trouble) -> Reply:
    no_route = trouble.code == NOT_SERVED and trouble.status == 404
    code = "NOT_FOUND" if no_route else _CODES.get(trouble.code, trouble.code.upper())
    body = [{"message": trouble.message, "errorCode": code}]
    return Reply(body, _STATUSES.get(trouble.status, trouble.status))


VENDOR = Vendor(
    routes_in(queries, objects), _error, {"id": "(?!(?:updated|deleted|listviews)\\b)[^/]+"}
)
