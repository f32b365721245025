from typing import Annotated

import pytest

from tests.world.small import SMALL
from world.apps.slack.tables import USERS
from world.copy import Copy
from world.refusal import Refusal
from world.tool import Verb, tool


@tool(Verb.GET, USERS)
def echo(_, id: str, json: Annotated[int, "How many."] = 1):
    """Say it back."""
    return {"id": id, "json": json}


def test_one_function_gives_the_name_description_and_schema():
    assert (echo.name, echo.app, echo.description) == ("slack_echo", "slack", "Say it back.")
    assert echo.schema == {
        "type": "object",
        "properties": {
            "id": {"type": "string"},
            "json": {"type": "integer", "default": 1, "description": "How many."},
        },
        "required": ["id"],
        "additionalProperties": False,
    }


def test_an_id_may_be_sent_as_a_number():
    assert echo.run(Copy(SMALL), {"json": 2, "id": 7}) == {"id": "7", "json": 2}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({}, "id: Field required"),
        ({"id": "1", "colour": "red"}, "colour: Extra"),
        ({"id": "1", "argument_1": 5}, "argument_1: Extra"),
        ({"id": "1", "json": "many"}, "json: Input should be a valid integer"),
        ({"id": "\ud800"}, "half of a surrogate pair"),
        ({"\ud800": 1}, "half of a surrogate pair"),
        (["1"], "must be an object"),
        (None, "must be an object"),
    ],
)
def test_wrong_arguments_are_named_beside_those_that_the_tool_takes(arguments, said):
    with pytest.raises(Refusal, match=said) as raised:
        echo.run(Copy(SMALL), arguments)
    assert (raised.value.code, raised.value.fix) == ("invalid_arguments", "It takes id and json.")
