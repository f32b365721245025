"""Writes to a copy, and what they add up to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from world.snapshot import Snapshot
from world.values import Record


class Action(StrEnum):
    CREATE = "create"
    UPDATE = "update"
    DELETE = "delete"


@dataclass(frozen=True)
class Write:
    table: str
    id: str
    action: Action
    values: Record = field(default_factory=dict)
    derived: bool = False
    """The app did this by itself, as it does when it stamps the time of an update."""


@dataclass(frozen=True)
class Change:
    """The net effect on one record. An update holds only the fields that differ."""

    table: str
    id: str
    action: Action
    before: Record
    after: Record


def net_changes(snapshot: Snapshot, writes: Iterable[Write]) -> list[Change]:
    """What the writes left behind, in the order that records were first touched."""
    by_record: dict[tuple[str, str], list[Write]] = {}
    for write in writes:
        by_record.setdefault((write.table, write.id), []).append(write)
    changes = (_net(snapshot, history) for history in by_record.values())
    return [change for change in changes if change]


def _net(snapshot: Snapshot, history: list[Write]) -> Change | None:
    table, id = history[0].table, history[0].id
    start = snapshot.rows(table).get(id)
    if history[-1].action is Action.DELETE:
        return Change(table, id, Action.DELETE, start, {}) if start else None
    after = {name: value for write in history for name, value in write.values.items()}
    if start is None:
        return Change(table, id, history[0].action, {}, after)
    after = {name: value for name, value in after.items() if value != start[name]}
    before = {name: start[name] for name in after}
    return Change(table, id, Action.UPDATE, before, after) if after else None
