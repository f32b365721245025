"""What each column of a file becomes, and the values that it holds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from world.custom import is_custom
from world.reading.cells import Cells, squash
from world.reading.grid import Grid, quoted
from world.reading.layout import Exports
from world.reading.learning import Learner
from world.reading.matching import NAME_PARTS, Target, asked_for, match, targets_of
from world.reading.upload import Column, Upload
from world.schema import Table, Type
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
    layout = exports.layout(table)
    grid = _joined(grid, layout.joins)
    cells = Cells(grid, upload)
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
    plan = Plan(grid, tables, targets, sources, values)
    grid.warnings.extend(_lookalikes(plan))
    return plan


def _joined(grid: Grid, joins: Mapping[str, tuple[str, str]]) -> Grid:
    for name, pair in joins.items():
        known = list(map(squash, grid.headers))
        if set(map(squash, pair)) <= set(known):
            first, second = (known.index(squash(header)) for header in pair)
            headers, columns = list(grid.headers), list(grid.columns)
            halves = zip(columns[first], columns[second], strict=True)
            headers[first], columns[first] = name, [" ".join(each).strip() for each in halves]
            del headers[second], columns[second]
            grid = replace(grid, headers=headers, columns=columns)
    return grid


def _lookalikes(plan: Plan) -> Iterator[str]:
    """A kept column that holds only the choices of a field for which the file has no column."""
    unfilled = [f for f in plan.table.fields if not f.learned and f.name not in plan.values]
    for name, at in plan.sources.items():
        target = plan.targets[name]
        if target.kept and target.field.type in (Type.TEXT, Type.CHOICE) and not target.field.many:
            seen = {squash(value) for value in set(plan.values[name]) if value}
            header = plan.grid.headers[at]
            for field in unfilled:
                if seen and seen <= set(map(squash, field.choices)):
                    fix = f'If it is the {field.title}, use --map "{header}={field.name}".'
                    yield f"{quoted(header)} was kept as a column of its own. {fix}"


def _join_names(table: Table, values: dict[str, list[Json]]) -> None:
    parts = [
        values.pop(name) for name in NAME_PARTS if name in values and name not in table.by_name
    ]
    if parts and table.label not in values:
        rows = zip(*parts, strict=True)
        values[table.label] = [" ".join(filter(None, row)) or None for row in rows]
