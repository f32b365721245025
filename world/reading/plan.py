"""What each column of a file becomes, and the values that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass

from world.custom import is_custom
from world.reading.cells import Cells
from world.reading.grid import Grid
from world.reading.layout import Exports
from world.reading.learning import Learner
from world.reading.matching import NAME_PARTS, Target, asked_for, match, targets_of
from world.reading.upload import Column, Upload
from world.schema import Table
from world.snapshot import Snapshot
from world.values import Json


@dataclass(frozen=True)
class Plan:
    grid: Grid
    tables: tuple[Table, ...]
    """The file's own and that of its parts, with the fields that they learn from it."""
    targets: Mapping[str, Target]
    sources: Mapping[str, int]
    """The column of each target that the file has."""
    values: dict[str, list[Json]]
    """By target, a value for each row."""

    @property
    def table(self) -> Table:
        return self.tables[0]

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
                at in ours and self.targets[ours[at]].kept,
                next(filter(None, map(str.strip, self.grid.columns[at])), "")[:80],
            )
            for at, header in enumerate(self.grid.headers)
        )


def plan_for(
    grid: Grid, upload: Upload, snapshot: Snapshot, table: Table, exports: Exports
) -> Plan:
    layout, cells = exports.layout(table), Cells(grid, upload)
    known = {name: rows.table for name, rows in snapshot.tables.items()}
    targets = targets_of(table, layout, known)
    asked = asked_for(grid, upload.mapping, targets, is_custom(table))
    learner = Learner(cells, snapshot, table, layout, targets)
    sources = learner.place(match(grid.headers, table, layout, targets, asked))
    tables = learner.tables()
    targets = targets_of(tables[0], layout, known | {each.name: each for each in tables})
    values = {
        name: cells.values(at, targets[name].field, exports.layout(targets[name].table))
        for name, at in sources.items()
    }
    _join_names(tables[0], values)
    return Plan(grid, tables, targets, sources, values)


def _join_names(table: Table, values: dict[str, list[Json]]) -> None:
    parts = [
        values.pop(name) for name in NAME_PARTS if name in values and name not in table.by_name
    ]
    if parts and table.label not in values:
        rows = zip(*parts, strict=True)
        values[table.label] = [" ".join(filter(None, row)) or None for row in rows]
