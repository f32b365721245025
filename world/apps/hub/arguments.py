"""The arguments that a hub's tools share: the run's label, and a command of a group."""

from typing import Annotated, TypeVar

from pydantic import AfterValidator, WithJsonSchema

from world.refusal import Refusal
from world.values import Json, Record, listed

T = TypeVar("T")

_GROUPING = ("command", "action", "operation", "op", "subcommand")

Label = Annotated[str | None, "Your run's label, if you were given one."]


def among(*commands: str) -> tuple[Json, Json]:
    """Metadata for `command`. An unlisted one gets a refusal of its own, which names the rest."""

    def check(command: str) -> str:
        if command not in commands:
            message = f"This tool has no command {command[:60]!r}."
            raise Refusal("unknown_command", message, f"Use {listed(commands, 'or')}.")
        return command

    return AfterValidator(check), WithJsonSchema({"type": "string", "enum": list(commands)})


def needed(value: T | None, name: str, command: str) -> T:
    if value is None:
        raise Refusal("invalid_arguments", f"The command {command} needs `{name}`.", "Add it.")
    return value


def grouping(schema: Record) -> str | None:
    """The argument that picks a command, in a tool of any server that groups several."""
    named = schema.get("properties") or {}
    return next((name for name in _GROUPING if _choices(schema, named.get(name))), None)


def commands_of(schema: Record) -> list[str]:
    name = grouping(schema)
    return [str(each) for each in _choices(schema, schema["properties"][name])] if name else []


def _choices(schema: Record, declared: Json) -> list[Json]:
    """An enum may be given in place, as one side of a union, or by reference."""
    for each in [declared, *declared.get("anyOf", ())] if isinstance(declared, dict) else ():
        shared = schema.get("$defs", {}).get(each.get("$ref", "").rpartition("/")[2], {})
        if choices := each.get("enum") or shared.get("enum"):
            return list(choices)
    return []
