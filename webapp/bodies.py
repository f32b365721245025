"""JSON in and out: dataclasses go out as they are, and a bad body is refused before use."""

import json
import re
from typing import Any

from flask import Response, jsonify, request
from flask.json.provider import DefaultJSONProvider
from pydantic_core import to_json
from werkzeug.exceptions import BadRequest

from world.values import Json

MOST_BYTES = 4 * 2**20
MOST_LOOP_BYTES = 48 * 2**20  # a full transcript, with every character escaped
MOST_DEPTH = 40

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class JsonProvider(DefaultJSONProvider):
    def dumps(self, obj: Any, **options: Any) -> str:
        return to_json(obj).decode()


def reply(value: object, status: int = 200) -> tuple[Response, int]:
    return jsonify(value), status


def body(most_bytes: int = MOST_BYTES) -> Json:
    """The request's JSON. No body at all is an empty object."""
    request.max_content_length = most_bytes
    try:
        parsed = json.loads(
            request.get_data() or b"{}", parse_constant=_refuse, parse_float=_finite
        )
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise BadRequest(f"The body is not JSON: {error}.") from None
    _inspect(parsed, MOST_DEPTH)
    return parsed


def _inspect(value: Json, depth: int) -> None:
    if isinstance(value, str) and _UNSTORABLE.search(value):
        raise BadRequest("The body holds a NUL character or half of a surrogate pair.")
    if isinstance(value, dict | list):
        if not depth:
            raise _too_deep()
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            _inspect(each, depth - 1)


def _too_deep() -> BadRequest:
    return BadRequest(f"The body is nested more than {MOST_DEPTH} deep.")


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a number")


def _finite(digits: str) -> float:
    if abs(number := float(digits)) == float("inf"):
        raise ValueError(f"{digits[:20]} is too large")
    return number
