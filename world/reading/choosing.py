"""Which app and table a file is for."""

from collections.abc import Mapping
from pathlib import PurePath

from world import catalog
from world.reading.cells import squash
from world.reading.grid import Grid, quoted
from world.reading.inference import words_of
from world.reading.layout import Exports
from world.reading.matching import match, targets_of
from world.reading.upload import Upload
from world.refusal import Refusal
from world.schema import Table
from world.values import listed


def choose_table(
    grid: Grid, upload: Upload, tables: Mapping[str, Table], exports: Exports
) -> Table:
    """One of a shipped app's tables."""
    own = [tables[table.name] for table in catalog.shipped()[upload.app].tables]
    names = listed((table.short_name for table in own), "or")
    if asked := grid.table or upload.table:
        if table := next((table for table in own if is_called(table, asked)), None):
            return table
        raise Refusal(
            "unknown_table", f"{upload.app} has no table {quoted(asked)}.", f"Use {names}."
        )
    fits = {table.name: _fit(grid, upload, table, tables, exports) for table in own}
    best, *rest = sorted(own, key=lambda table: fits[table.name], reverse=True)
    if rest and fits[best.name] == fits[rest[0].name]:
        message = f"The name and headers of {grid.name} do not tell which table it holds."
        raise Refusal("unknown_table", message, f"Say which with --table: {names}.")
    return best


def is_called(table: Table, name: str) -> bool:
    return squash(name) in map(squash, (table.name, table.short_name, table.noun))


def _fit(
    grid: Grid, upload: Upload, table: Table, tables: Mapping[str, Table], exports: Exports
) -> int:
    """A point for each header that the table knows; more for its name and its required fields."""
    layout = exports.layout(table)
    targets = targets_of(table, layout, tables)
    headers = [upload.mapping.get(header, header) for header in grid.headers]
    found = [targets[name] for name in match(headers, table, layout, targets, {}).values()]
    filled = {target.via or target.name for target in found}
    filled |= (
        {table.label}
        if "first_name" in filled or (table.people and table.unique in filled)
        else set()
    )
    complete = all(field.name in filled for field in table.fields if field.required)
    stem = f" {' '.join(words_of(PurePath(grid.name).stem))} "
    named = 3 if f" {table.plural} " in stem else 2 if f" {table.noun} " in stem else 0
    return sum(not target.field.learned for target in found) + named + 2 * complete
