"""Matches a file's headers to what they can fill: its table's fields, linked records and parts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz.process import extractOne

from world.reading.cells import squash
from world.reading.grid import Grid, quoted
from world.reading.inference import identifier
from world.reading.layout import Layout
from world.refusal import Refusal
from world.schema import Field, Table, Type
from world.values import listed

LEFT_OUT = "-"
NAME_PARTS = ("first_name", "last_name")
_SAME = {
    "email": ("email address", "mail"),
    "name": ("full name",),
    "first_name": ("given name", "forename"),
    "last_name": ("surname", "family name"),
    "created_at": ("created", "created on", "created date", "date created", "creation date"),
    "updated_at": ("updated", "updated on", "last updated", "last modified"),
}


@dataclass(frozen=True)
class Target:
    name: str
    """"status"; "requester.email" of a linked record; "line_items.sku" of a part."""
    field: Field
    table: Table
    """Whose field it is."""
    via: str = ""
    """The link, or the table of parts, that leads there."""


def targets_of(table: Table, layout: Layout, tables: Mapping[str, Table]) -> dict[str, Target]:
    found = [Target(field.name, field, table) for field in table.fields]
    if table.people:
        found += [
            Target(name, Field(name), table) for name in NAME_PARTS if name not in table.by_name
        ]
    for link in table.fields:
        if link.link and not link.many and (linked := tables[link.link]).unique:
            stem = link.name.removesuffix("_id")
            for name in dict.fromkeys((linked.label, linked.unique)):
                found.append(Target(f"{stem}.{name}", linked.by_name[name], linked, link.name))
    if parts := layout.parts:
        fields = (f for f in tables[parts.name].fields if f.name not in ("id", parts.part_of))
        found += [Target(f"{parts.short_name}.{f.name}", f, parts, parts.name) for f in fields]
    return {target.name: target for target in found}


def match(
    headers: Sequence[str],
    table: Table,
    layout: Layout,
    targets: Mapping[str, Target],
    asked: Mapping[int, str],
) -> dict[int, str]:
    """The target of each column that has one. A closer name wins a target over a looser one."""
    matched = dict(asked)
    barred = {squash(header) for header, target in layout.headers.items() if not target}
    keys = {at: squash(header) or header for at, header in enumerate(headers)}
    for name, target in _names(table, layout, targets):
        for at, key in keys.items():
            if key == name and at not in matched and target not in matched.values():
                if key not in barred or targets[target].field.learned:
                    matched[at] = target
    return matched


def _names(table: Table, layout: Layout, targets: Mapping[str, Target]) -> list[tuple[str, str]]:
    """Every header that means a target, the surest first."""
    own = [target.field for target in targets.values() if not target.via]
    names = [(name, name) for name in targets]
    names += [(header, target) for header, target in layout.headers.items() if target]
    names += [(word, field.name) for field in own if field.learned for word in field.words]
    for field in own:
        if not field.learned or field.type is Type.ID:
            names += [(word, field.name) for word in (field.title, f"{table.noun} {field.name}")]
            names += [(word, field.name) for word in _SAME.get(field.name, ())]
        # "Assignee" beside "Assignee ID" is the name of that same person.
        label = next((t.name for t in targets.values() if t.via == field.name), None)
        names += [(field.title, label)] if label else []
    for field in own:
        names += [(word, field.name) for word in field.words if not field.learned]
    names += [(word, "id") for word in ("#", f"{table.noun} number", f"{table.noun} no")]
    return [(squash(header) or header, target) for header, target in names]


def asked_for(
    grid: Grid, mapping: Mapping[str, str], targets: Mapping[str, Target], open_ended: bool
) -> dict[int, str]:
    """The user's own mapping, by column. In a custom app it may also name new fields."""
    asked: dict[int, str] = {}
    known = {squash(t.field.title): name for name, t in targets.items() if not t.via}
    known |= {squash(name): name for name in targets}
    for theirs, ours in mapping.items():
        at = _column(grid, theirs)
        name = (
            LEFT_OUT
            if ours.strip() in ("", LEFT_OUT)
            else ours
            if ours in targets
            else known.get(squash(ours))
        )
        if not name and (
            open_ended
            or squash(ours) == squash(theirs)
            or ours.startswith(f"{identifier(theirs)}_")
        ):
            continue_as = identifier(ours)
            name = continue_as or None
        if not name:
            near = extractOne(ours, list(targets), score_cutoff=80)
            fix = f"Did you mean {near[0]}?" if near else f"Use {listed(targets, 'or')}."
            raise Refusal("invalid_mapping", f"There is no field {quoted(ours)} to map to.", fix)
        if name != LEFT_OUT and name in asked.values():
            message = f"Two columns are mapped to {name}."
            raise Refusal(
                "invalid_mapping", message, f"Map one of them to {LEFT_OUT} to leave it out."
            )
        asked[at] = name
    return asked


def _column(grid: Grid, theirs: str) -> int:
    if theirs in grid.headers:
        return grid.headers.index(theirs)
    for at, header in enumerate(grid.headers):
        if squash(header) == squash(theirs):
            return at
    fix = f"Its columns are {listed(map(quoted, grid.headers))}."
    raise Refusal("invalid_mapping", f"{grid.name} has no column {quoted(theirs)}.", fix)
