"""The client has a method for every route, and its typed dicts say what the API's schemas say."""

import inspect
import itertools
import re
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

import pytest

from answerkey import Client, shapes
from webapp.api import openapi

DOCUMENT = openapi.document()
SCHEMAS = DOCUMENT["components"]["schemas"]
OPERATIONS = {
    (method.upper(), path): operation
    for path, methods in DOCUMENT["paths"].items()
    for method, operation in methods.items()
}
JSON_TYPES = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    NoneType: "null",
    list: "array",
    dict: "object",
}


class Sent(Exception):
    pass


class Listening(Client):
    """Stops at the first request that a method would make."""

    def _send(self, shape, method, route, body=None, **how):
        raise Sent(method, route, shape, [*how.get("params", ()), *how.get("data", ())])

    def _each(self, shape, route, **query):
        raise Sent("GET", route, [shape], [*query])


def values_for(parameter):
    kind = parameter.annotation
    if get_origin(kind) is Literal:
        return get_args(kind)
    if kind is bool:
        return [False, True]
    return [{"file": ("a.csv", b""), "files": {}, "number": 1}.get(parameter.name, "x")]


def requests():
    """What each method sends, given each of its choices."""
    client = Listening("http://127.0.0.1:1", "key")
    for name, method in inspect.getmembers(client, inspect.ismethod):
        if name.startswith("_") or name in ("close", "healthy", "follow", "wait"):
            continue
        taken = inspect.signature(method).parameters.values()
        needed = [p for p in taken if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
        for values in itertools.product(*map(values_for, needed)):
            with pytest.raises(Sent) as sent:
                method(**{p.name: value for p, value in zip(needed, values, strict=True)})
            verb, route, shape, fields = sent.value.args
            yield name, operation_at(verb, route), shape, fields


def operation_at(verb, route):
    fitting = [
        (method, path)
        for method, path in OPERATIONS
        if method == verb and re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), route)
    ]
    assert fitting, f"The API has no {verb} {route}"
    return min(fitting, key=lambda found: found[1].count("{"))


def ways(schema):
    """The alternatives of a schema, with references followed."""
    if "$ref" in schema:
        return ways(SCHEMAS[schema["$ref"].rpartition("/")[2]])
    return (
        [way for each in schema["anyOf"] for way in ways(each)] if "anyOf" in schema else [schema]
    )


def differences(kind, schema, where):
    """How a type fails to describe the JSON of a schema. A plain dict or str may say less."""
    if kind is Any:
        return
    kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else [kind]
    for way in ways(schema):
        fitting = [each for each in kinds if json_type(each) == way.get("type")]
        if not fitting:
            yield f"{where} may be {way.get('type', 'anything')}, and is typed {kind}"
        elif all(get_origin(each) is Literal for each in fitting):
            if lacking := {*way.get("enum", ())} - {v for each in fitting for v in get_args(each)}:
                yield f"{where} may be {sorted(lacking)}"
        else:
            yield from inner_differences(fitting[0], way, where)


def inner_differences(kind, schema, where):
    if is_typeddict(kind):
        ours, theirs = get_type_hints(kind), schema["properties"]
        for name in ours.keys() ^ theirs.keys():
            yield f"{kind.__name__} {'lacks' if name in theirs else 'invents'} {name}"
        for name in ours.keys() & theirs.keys():
            yield from differences(ours[name], theirs[name], f"{kind.__name__}.{name}")
    elif get_origin(kind) is list:
        for each in schema.get("prefixItems") or [schema["items"]]:
            yield from differences(get_args(kind)[0], each, where)
    elif get_origin(kind) is dict and isinstance(schema.get("additionalProperties"), dict):
        yield from differences(get_args(kind)[1], schema["additionalProperties"], where)


def json_type(kind):
    if get_origin(kind) is Literal:
        return JSON_TYPES[type(get_args(kind)[0])]
    return "object" if is_typeddict(kind) else JSON_TYPES[get_origin(kind) or kind]


def test_there_is_a_method_for_every_route():
    # `test` reads the same thing by the shorter address.
    longer = ("GET", "/projects/{project}/tests/{test}")
    assert OPERATIONS.keys() - {route for _, route, *_ in requests()} == {longer}


def test_methods_send_only_parameters_that_their_routes_take():
    for name, route, _, fields in requests():
        operation = OPERATIONS[route]
        taken = {parameter["name"] for parameter in operation.get("parameters", ())}
        if form := operation.get("requestBody", {}).get("content", {}).get("multipart/form-data"):
            taken |= ways(form["schema"])[0]["properties"].keys()
        assert {*fields} <= taken, name


def test_replies_are_typed_as_the_document_describes_them():
    found = set()
    for name, route, shape, _ in requests():
        replies = (
            reply for status, reply in OPERATIONS[route]["responses"].items() if status < "3"
        )
        schemas = [r.get("content", {}).get("application/json", {}).get("schema") for r in replies]
        if isinstance(shape, list):
            schemas = [ways(schemas[0])[0]["properties"]["items"]]
            shape = list[shape[0]]
        if shape is not str:
            found |= min(({*differences(shape, schema, name)} for schema in schemas), key=len)
    assert not found, "\n".join(sorted(found))


@pytest.mark.parametrize(("kind", "name"), [(shapes.Request, "NewTest"), (shapes.Ending, "Ending")])
def test_bodies_are_typed_with_the_fields_that_the_api_takes(kind, name):
    assert get_type_hints(kind).keys() == SCHEMAS[name]["properties"].keys()
