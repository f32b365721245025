"""The kinds of argument that tools share, each checked before a tool runs."""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, GetPydanticSchema, WithJsonSchema
from pydantic_core import MISSING, core_schema

from world.schema import Table
from world.values import Json, Record, stamp

KEEP: Json = MISSING
"""The default of an update's argument: left out, it keeps the field; null empties it."""


def changed(**values: Json) -> Record:
    """The arguments of an update that the caller did not leave out. Empty text is null."""
    return {name: None if new == "" else new for name, new in values.items() if new is not KEEP}


def differing(record: Record, values: Record) -> Record:
    """The values that would change a record. A list in another order would not."""

    def same(old: Json, new: Json) -> bool:
        return set(old) == set(new) if isinstance(new, list) else bool(old == new)

    return {name: new for name, new in values.items() if not same(record[name], new)}


def one_of(table: Table, field: str) -> Json:
    """Metadata for an argument that takes one of a field's choices."""
    choices = list(table.by_name[field].choices)
    return GetPydanticSchema(lambda *_: core_schema.literal_schema(choices))


def span(text: str) -> tuple[str, str]:
    """The first and last second of a day, or a time twice over."""
    try:
        if len(text) <= len("2026-03-13"):
            day = date.fromisoformat(text)
            return f"{day}T00:00:00Z", f"{day}T23:59:59Z"
        moment = stamp(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        raise ValueError("write it as 2026-03-13 or 2026-03-13T09:30:00Z") from None
    return moment, moment


def _address(text: str) -> str:
    if not re.fullmatch(r"[^@\s]+@[^@\s.]+(\.[^@\s.]+)+", text):
        raise ValueError("write an address such as name@example.com")
    return text


def _mailbox(text: str) -> str:
    # No dot is asked for: companies' own data has addresses such as ana@intranet.
    if found := re.fullmatch(r"(?:[^<>]*<)?([^@\s<>,;]+@[^@\s<>,;]+)>?", text.strip()):
        return found[1].lower()
    raise ValueError("write an address such as name@example.com")


def _mailboxes(given: Json) -> Json:
    """Agents often give one address, or a header's text, where a list is asked for."""
    if isinstance(given, str):
        return [each for each in re.findall(r'(?:"[^"]*"|[^,;])+', given) if each.strip()]
    return given


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("it cannot be empty")
    return text


def _distinct(tags: list[str] | None) -> list[str]:
    return list(dict.fromkeys(tag.strip() for tag in tags or ()))


Filled = Annotated[str, AfterValidator(_filled)]
Email = Annotated[str, AfterValidator(_address)]
Address = Annotated[str, AfterValidator(_mailbox)]
Addresses = Annotated[list[Address] | None, BeforeValidator(_mailboxes), AfterValidator(_distinct)]
Moment = Annotated[
    str, AfterValidator(lambda text: span(text)[0]), "An ISO time, in UTC unless it has a zone."
]
Tags = Annotated[
    list[Filled] | None, AfterValidator(_distinct), "All of its tags: they replace the old."
]
Tag = Annotated[str | None, "One tag that it has."]
Amount = Annotated[
    Decimal,
    Field(gt=0, max_digits=15, decimal_places=2),
    WithJsonSchema({"anyOf": [{"type": "number"}, {"type": "string"}]}),
    'More than zero, with at most two decimals: 19.5 or "19.50".',
]
Since = Annotated[
    Annotated[str, AfterValidator(lambda text: span(text)[0])] | None,
    "The earliest ISO date or time, included. UTC unless it has a zone.",
]
Until = Annotated[
    Annotated[str, AfterValidator(lambda text: span(text)[1])] | None,
    "The latest ISO date or time, included.",
]
