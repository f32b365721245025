"""What Google's APIs share: their errors, their paging, and the `fields` parameter."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from world.rest.http import Reply, Trouble, malformed, not_served
from world.rest.routes import Route, Vendor
from world.rest.visit import Visit
from world.schema import Table
from world.values import Json, Record, listed

Mask: TypeAlias = dict[str, "Mask"]
"""The fields wanted, each with those wanted inside it. An empty one keeps everything."""

MOST_MASK = 2000
_MOST_NESTING = 10
_ERRORS = {
    400: ("INVALID_ARGUMENT", "badRequest"),
    401: ("UNAUTHENTICATED", "authError"),
    403: ("PERMISSION_DENIED", "forbidden"),
    404: ("NOT_FOUND", "notFound"),
    409: ("ALREADY_EXISTS", "duplicate"),
    429: ("RESOURCE_EXHAUSTED", "rateLimitExceeded"),
    500: ("INTERNAL", "backendError"),
    503: ("UNAVAILABLE", "backendError"),
    504: ("DEADLINE_EXCEEDED", "backendError"),
}
_REFUSALS = {"insufficient_permissions": 403, "already_taken": 409}


def vendor(routes: tuple[Route, ...], **patterns: str) -> Vendor:
    return Vendor(routes, _error, patterns, finish=_finish)


def paged(
    visit: Visit, table: Table, records: Sequence[Record], size: int, **order: Json
) -> tuple[list[Record], Record]:
    found, after = visit.page(table, records, visit.params.text("pageToken"), size, **order)
    return found, {"nextPageToken": after}


def stripped(value: Json) -> Json:
    """Google leaves out what is empty. A shape holds None there, so that a mask may name it."""
    if isinstance(value, dict):
        return {name: stripped(each) for name, each in value.items() if each is not None}
    return [stripped(each) for each in value] if isinstance(value, list) else value


def _error(trouble: Trouble) -> Reply:
    code = _REFUSALS.get(trouble.code, 400) if trouble.status == 422 else trouble.status
    status, reason = _ERRORS[code]
    detail = {"message": trouble.message, "domain": "global", "reason": reason}
    error = {"code": code, "message": trouble.message, "errors": [detail], "status": status}
    return Reply({"error": error}, code)


def _finish(visit: Visit, body: Json) -> Json:
    visit.params.skip("prettyPrint", "quotaUser", "$.xgafv")
    fields = visit.params.text("fields") or "*"
    if not isinstance(body, dict):
        visit.params.skip("alt")
        return body
    visit.params.choice("alt", "json")
    if len(fields) > MOST_MASK or fields.count("(") != fields.count(")"):
        raise malformed("fields is too long, or its brackets do not pair up.")
    return stripped(_masked(body, _read(iter(re.findall(r"[(),]|[^(),\s]+", fields)), 0)))


def _read(tokens: Iterator[str], depth: int) -> Mask:
    """`nextPageToken, files(id, owners/emailAddress)`."""
    if depth > _MOST_NESTING:
        raise malformed("fields is nested too deep.")
    mask: Mask = {}
    last = mask
    for token in tokens:
        if token == ")":
            break
        if token == "(":
            last.update(_read(tokens, depth + 1))
        elif token != ",":
            last = mask
            for name in re.split("[/.]", token):
                last = last.setdefault(name, {})
    return mask


def _masked(value: Json, mask: Mask) -> Json:
    if isinstance(value, list):
        return [_masked(each, mask) for each in value]
    if not mask or "*" in mask or not isinstance(value, dict):
        return value
    if unknown := [name for name in mask if name not in value]:
        raise not_served(f"the field {unknown[0][:80]}", f"Ask for {listed(value, 'or')}.")
    return {name: _masked(value[name], inner) for name, inner in mask.items()}
