"""Puts a file's rows into their table: each updates the record that it means, or adds one."""

from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from world.reading.grid import quoted
from world.reading.identity import same_as
from world.reading.layout import Layout
from world.reading.plan import Plan
from world.reading.staged import Staged
from world.reading.staging import Staging
from world.schema import Table
from world.values import Json, Record, counted, fold


@dataclass(slots=True)
class Entry:
    """One record, as the file gives it in one row or several."""

    rows: list[int]
    values: Record
    id: str = ""
    """Its record's, once it has one."""


def merge(
    plan: Plan, own: dict[str, list[Json]], staging: Staging, layout: Layout, replace: bool
) -> list[Entry]:
    staged, entries = staging.own, _entries(plan, own, layout)
    blank = plan.table.record({})
    for entry in entries:
        entry.values = {n: blank[n] if v is None else v for n, v in entry.values.items()}
    _recognise(entries, staging, [name for name in own if name != "id"])
    staged.reserve(filter(None, own.get("id", ())))
    for entry in entries:
        values = {**blank, **entry.values} if replace else entry.values
        if entry.id:
            if not (values.get("id") or values.get(plan.table.unique) or replace):
                values.pop(plan.table.unique, None)  # found by name: the address stays
            record = staged.update(entry.id, {**values, "id": entry.id})
        else:
            values |= {
                n: value
                for n, o in layout.fallbacks.items()
                if n not in own and (value := entry.values.get(o))
            }
            id = values.get("id") or (layout.new_id and layout.new_id(staged, values))
            record = staged.add({**values, "id": id})
        entry.id, entry.values = record["id"], record  # so that its own values can be freed
        if plan.table.people and not record[plan.table.label] and record.get(plan.table.unique):
            record = staged.update(entry.id, {plan.table.label: record[plan.table.unique]})
        require(plan, plan.table, record, entry.rows[0])
    return entries


def require(plan: Plan, table: Table, record: Record, row: int) -> None:
    for field in table.fields:
        if field.required and record.get(field.name) in (None, []):
            target = (
                field.name if table.name == plan.table.name else f"{table.short_name}.{field.name}"
            )
            what = f"this {table.noun} has no {field.title}."
            if target in plan.sources:
                raise plan.grid.refusal(
                    row, plan.sources[target], what, "Fill it in, or remove the row."
                )
            fix = f'Add a column "{target}", or say which column holds it: --map "COLUMN={target}".'
            raise plan.grid.refusal(row, None, what, fix)


class Twins:
    """Finds records by all of their values, for rows that have no id. Each is found once."""

    def __init__(self, records: Iterable[Record], names: Sequence[str]) -> None:
        self._names = names
        self._ids: dict[Hashable, deque[str]] = {}
        for record in records:
            self._ids.setdefault(self._key(record), deque()).append(record["id"])

    def take(self, values: Record) -> str:
        ids = self._ids.get(self._key(values)) if self._ids else None
        return ids.popleft() if ids else ""

    def _key(self, values: Record) -> Hashable:
        return tuple(tuple(v) if isinstance(v := values[n], list) else v for n in self._names)


def _entries(plan: Plan, own: dict[str, list[Json]], layout: Layout) -> list[Entry]:
    """Rows with one id, or one unique value, are one record."""
    table, entries, seen = plan.table, list[Entry](), dict[tuple[str, str], Entry]()
    has_parts = bool(layout.parts and plan.via(layout.parts.name))
    keys = [name for name in ("id", table.unique) if name in own]
    for row, cells in enumerate(zip(*own.values(), strict=True)):
        values = dict(zip(own, cells, strict=True))
        marks = [(n, values[n] if n == "id" else fold(values[n])) for n in keys if values[n]]
        shared = next((mark for mark in marks if mark in seen), None)
        if shared:
            entry = seen[shared]
            _continue(plan, entry, row, values, shared[0])
        elif has_parts and entries and cells.count(None) == len(cells):
            entry = entries[-1]
            entry.rows.append(row)
        else:
            entries.append(entry := Entry([row], values))
        for mark in marks:
            seen[mark] = entry
    if not has_parts and (repeats := len(plan.grid.numbers) - len(entries)):
        plan.grid.warnings.append(
            f"{counted(repeats, plan.grid.unit)} only repeated an earlier {table.noun}."
        )
    return entries


def _continue(plan: Plan, entry: Entry, row: int, values: Record, key: str) -> None:
    for name, value in values.items():
        held = entry.values[name]
        if held is None:
            entry.values[name] = value
        elif value is not None and value != held:
            title = plan.table.by_name[name].title
            first = plan.grid.place(entry.rows[0])
            what = f"{quoted(values[key])} is also on {first}, with another {title}."
            fix = f"Keep one of the two, or give each {plan.table.noun} its own {key}."
            raise plan.grid.refusal(row, plan.sources.get(key), what, fix)
    entry.rows.append(row)


def _recognise(entries: list[Entry], staging: Staging, names: list[str]) -> None:
    """Find each entry's record: by id, else unique value, else all its values, else name."""
    staged, table = staging.own, staging.own.table
    for entry in entries:
        entry.id = entry.values["id"] if staged.get(entry.values.get("id") or "") else ""
    claimed = {entry.id for entry in entries}
    moved: dict[str, str] = {}

    def claim(entry: Entry, found: list[Record]) -> None:
        free = [record["id"] for record in found if record["id"] not in claimed]
        if len(free) == 1:
            entry.id = _take_over(staged, free[0], entry.values.get("id") or free[0], moved)
            claimed.add(entry.id)

    for entry in entries:
        if unique := entry.values.get(table.unique):
            claim(entry, staged.find(table.unique, unique))
    loose = [e for e in entries if not (e.id or e.values.get("id") or e.values.get(table.unique))]
    twins = Twins((r for r in staged if r["id"] not in claimed) if loose else (), names)
    for entry in loose:
        entry.id = twins.take(entry.values)
        claimed.add(entry.id)
    for entry in entries if table.people else ():
        if not entry.id:
            found = same_as(staged, entry.values)
            claim(entry, [r for r in found if not (entry.values.get("id") and r.get(table.unique))])
    staging.relink(table.name, moved)


def _take_over(staged: Staged, old: str, new: str, moved: dict[str, str]) -> str:
    """Give a record that was made from a name or an address the id that its own file gives it."""
    if old != new:
        moved[old] = new
        if staged.get(new):
            staged.remove(old)
        else:
            staged.update(old, {"id": new})
    return new
