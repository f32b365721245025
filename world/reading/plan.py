"""What each column of a file becomes, and the values that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from world import catalog
from world.reading.cells import Cells
from world.reading.grid import Grid
from world.reading.inference import choices_of, field_name, infer
from world.reading.layout import Exports
from world.reading.matching import LEFT_OUT, NAME_PARTS, Target, asked_for, match, targets_of
from world.reading.upload import Column, Upload
from world.schema import Field, Table, Type
from world.values import Json


@dataclass(frozen=True)
class Plan:
    grid: Grid
    table: Table
    """With the fields learned from this file."""
    targets: Mapping[str, Target]
    sources: Mapping[str, int]
    """The column of each target that the file has."""
    values: dict[str, list[Json]]
    """By target, a value for each row."""

    def via(self, way: str) -> dict[str, list[Json]]:
        """By field, the values for a linked record or a part; for the table itself with ""."""
        found = ((self.targets[name], values) for name, values in self.values.items())
        return {target.field.name: values for target, values in found if target.via == way}

    def columns(self) -> tuple[Column, ...]:
        ours = {at: name for name, at in self.sources.items()}
        return tuple(
            Column(
                header,
                ours.get(at),
                at in ours and self.targets[ours[at]].field.learned and ours[at] != "id",
                next(filter(None, map(str.strip, self.grid.columns[at])), "")[:80],
            )
            for at, header in enumerate(self.grid.headers)
        )


def plan_for(
    grid: Grid, upload: Upload, table: Table, tables: Mapping[str, Table], exports: Exports
) -> Plan:
    layout, cells = exports.layout(table), Cells(grid, upload)
    targets = targets_of(table, layout, tables)
    asked = asked_for(grid, upload.mapping, targets, table.app not in catalog.shipped())
    matched = match(grid.headers, table, layout, targets, asked)
    fields = {
        f.name: f for f in table.fields if not (upload.replace and f.learned) or f.name == "id"
    }
    for at, header in enumerate(grid.headers):
        name = matched.get(at)
        if name is None or (name not in targets and name != LEFT_OUT):
            name = matched[at] = field_name(name or header, {*targets, *fields})
        if name != LEFT_OUT and (
            name not in targets or (targets[name].field.learned and not targets[name].via)
        ):
            fields[name] = _learn(cells, at, name, fields.get(name))
    table = replace(table, fields=tuple(fields.values()))
    targets = targets_of(table, layout, {**tables, table.name: table})
    sources = {name: at for at, name in sorted(matched.items()) if name != LEFT_OUT}
    values = {
        name: cells.values(at, targets[name].field, exports.layout(targets[name].table))
        for name, at in sources.items()
    }
    _join_names(table, values)
    return Plan(grid, table, targets, sources, values)


def _learn(cells: Cells, at: int, name: str, known: Field | None) -> Field:
    texts = list(dict.fromkeys(cells.texts(at).values()))
    if known is None:
        filled = sum(map(cells.texts(at).__contains__, cells.grid.columns[at]))
        return infer(name, cells.grid.headers[at], texts, filled)
    if known.type is Type.CHOICE:
        return replace(known, choices=choices_of(texts, known.choices))
    return known


def _join_names(table: Table, values: dict[str, list[Json]]) -> None:
    parts = (
        [values.pop(n) if n not in table.by_name else values[n] for n in NAME_PARTS if n in values]
        if table.people
        else []
    )
    if parts and table.label not in values:
        values[table.label] = [
            " ".join(filter(None, row)) or None for row in zip(*parts, strict=True)
        ]
