"""Claude's ways to look at a project's data. None of them can change it."""

from abc import abstractmethod
from collections import Counter
from functools import partial
from typing import Annotated

from pydantic import Field

from scoring import careful, sandbox
from scoring.functions import Reader
from world.calls import CallLog
from world.copy import Copy
from world.rows import Rows
from world.schema import Type
from world.snapshot import Snapshot
from world.values import Json, Record, fold
from writers.claude.forms import Code, Form, Line

_MOST_VALUES = 12
_MOST_HITS = 8  # in each table


class Look(Form):
    @abstractmethod
    def at(self, snapshot: Snapshot) -> Json: ...


class Tables(Look):
    """Describe tables: how many records each has, and for each field how many are empty, and its
    commonest values or its range. With no names, gives only the size of every table."""

    names: tuple[str, ...] = ()
    """Such as "zendesk.tickets"."""

    def at(self, snapshot: Snapshot) -> Json:
        if not self.names:
            return {name: rows.count for name, rows in sorted(snapshot.tables.items())}
        return {name: _profile(snapshot.rows(name)) for name in self.names}


class Records(Look):
    """Get the rows of one table that fit a filter, exactly as `data.rows` gives them, and how many
    there are in all."""

    table: str
    where: Record = Field(default_factory=dict)
    """A whole value for each field to filter by; a list means any of them."""
    fields: tuple[str, ...] = ()
    """Only these fields; all when left out."""
    offset: Annotated[int, Field(ge=0)] = 0
    limit: Annotated[int, Field(ge=1, le=200)] = 25

    def at(self, snapshot: Snapshot) -> Json:
        found = _reader(snapshot).rows(self.table, list(self.fields), self.where)
        return {"total": len(found), "rows": found[self.offset : self.offset + self.limit]}


class Search(Look):
    """Find the records, in every table, that hold all of some words in any of their fields, even
    as part of a word. Use it to see everything that a name in the request could mean."""

    words: Line

    def at(self, snapshot: Snapshot) -> Json:
        words, found = fold(self.words).split(), {}
        for name, rows in sorted(snapshot.tables.items()):
            if hits := [record for record in rows.records if _holds(record, words)]:
                found[name] = {"total": len(hits), "rows": hits[:_MOST_HITS]}
        return found or "No record holds all of those words."


class Call(Look):
    """Call one of the agent's list, search or get tools, to see just what an agent would."""

    tool: str
    arguments: Record = Field(default_factory=dict)

    def at(self, snapshot: Snapshot) -> Json:
        return careful.call(_reading_log(snapshot), self.tool, self.arguments)


class Snippet(Look):
    """Run Python in the tests' sandbox, with the test library, and get what it returns. Use it to
    join, count and compare, and to try your key and your reference's reads before you submit."""

    code: Code
    """It defines `look(data, tools)`. These tools cannot write, and what it prints is lost."""

    def at(self, snapshot: Snapshot) -> Json:
        log = _reading_log(snapshot)
        host: sandbox.Host = {
            "rows": _reader(snapshot).rows,
            "call": partial(careful.call, log),
            "all": partial(careful.all_pages, log),
        }
        return sandbox.run(self.code, "look(Data(_now, _me), Tools(_now, _me))", snapshot, host)


LOOKS: tuple[type[Look], ...] = (Tables, Records, Search, Call, Snippet)


def _reader(snapshot: Snapshot) -> Reader:
    return Reader(Copy(snapshot), snapshot.apps)


def _reading_log(snapshot: Snapshot) -> CallLog:
    log = CallLog(snapshot, snapshot.apps)
    log.tools = {name: tool for name, tool in log.tools.items() if not tool.verb.writes}
    return log


def _holds(record: Record, words: list[str]) -> bool:
    text = fold(" ".join(str(value) for value in record.values() if value))
    return all(word in text for word in words)


def _profile(rows: Rows) -> Record:
    fields: Record = {}
    for field in rows.table.fields:
        held = [r[field.name] for r in rows.records if r[field.name] not in (None, "", [])]
        values = [each for value in held for each in value] if field.many else held
        fields[field.name] = {"empty": rows.count - len(held), **_summary(field.type, values)}
    return {"records": rows.count, "fields": fields}


def _summary(type: Type, values: list[Json]) -> Record:
    if not values or type is Type.PROSE:
        return {}
    if type in (Type.TIME, Type.DATE):
        return {"from": min(values), "to": max(values)}
    if type in (Type.MONEY, Type.NUMBER, Type.INTEGER):
        return {"from": min(values, key=float), "to": max(values, key=float)}
    counts = Counter(values)
    if len(counts) == len(values):
        return {"all different, such as": values[:3]}
    return {"different": len(counts), "commonest": dict(counts.most_common(_MOST_VALUES))}
