"""Which app and table a file is for."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from string import digits

from rapidfuzz.distance import OSA

from world import catalog
from world.custom import is_custom
from world.reading.cells import squash
from world.reading.grid import Grid, quoted
from world.reading.inference import field_name, identifier, words_of
from world.reading.layout import Exports
from world.reading.matching import match, targets_of
from world.reading.shaping import new_table, singular
from world.reading.upload import Upload
from world.refusal import Refusal
from world.schema import Table
from world.snapshot import Snapshot
from world.values import listed

_NOISE = re.compile(r"v?[0-9]+|export|copy|final")


def choose_app(snapshot: Snapshot, asked: str) -> str:
    """A name that is not known makes a custom app, unless it looks like a slip for one that is."""
    known = sorted({*catalog.shipped(), *snapshot.apps})
    name = asked if asked in known else _safe_name(asked, "app", 24)
    if same := next((app for app in known if squash(app) == squash(name)), None):
        return same
    for app in known:
        slips = 0 if len(app) < 4 else 1 if len(app) < 7 else 2
        numbered = app.rstrip(digits) == name.rstrip(digits)
        if OSA.distance(app, name) <= slips and not numbered:
            fix = f"Did you mean {app}? For a new app of your own, choose a name less like it."
            raise Refusal("unknown_app", f"There is no app {quoted(asked)}.", fix)
    return name


def is_shipped(snapshot: Snapshot, app: str) -> bool:
    held = catalog.app_of(snapshot, app) if app in snapshot.apps else catalog.shipped().get(app)
    return held is not None and not is_custom(held.tables[0])


def choose_table(grid: Grid, upload: Upload, snapshot: Snapshot, exports: Exports) -> Table:
    known = {name: rows.table for name, rows in snapshot.tables.items()}
    if not is_shipped(snapshot, upload.app):
        return _custom_table(grid, upload, [t for t in known.values() if t.app == upload.app])
    declared = catalog.shipped()[upload.app].tables
    known = {table.name: table for table in declared} | known
    own = [known[table.name] for table in declared]
    names = listed((table.short_name for table in own), "or")
    if asked := grid.table or upload.table:
        if table := next((table for table in own if _is_called(table, asked)), None):
            return table
        raise Refusal(
            "unknown_table", f"{upload.app} has no table {quoted(asked)}.", f"Use {names}."
        )
    fits = {table.name: _fit(grid, upload, table, known, exports) for table in own}
    best, *rest = sorted(own, key=lambda table: fits[table.name], reverse=True)
    if rest and fits[best.name] == fits[rest[0].name]:
        message = f"The name and headers of {grid.name} do not tell which table it holds."
        raise Refusal("unknown_table", message, f"Say which with --table: {names}.")
    return best


def _custom_table(grid: Grid, upload: Upload, own: Sequence[Table]) -> Table:
    stem = [word for word in words_of(PurePath(grid.name).stem) if not _NOISE.fullmatch(word)]
    asked = upload.table or identifier(" ".join(stem)) or upload.app
    name = _safe_name(asked.removeprefix(f"{upload.app}."), "table", 30)
    headers = {field_name(header, ()) for header in grid.headers}
    found = [table for table in own if _is_called(table, name) or table.noun == singular(name)]
    if not upload.table:
        found += [t for t in own if len(t.fields) > 3 and t.by_name.keys() - headers == {"id"}]
    return found[0] if found else new_table(upload.app, name)


def _safe_name(asked: str, what: str, most: int) -> str:
    name = identifier(asked, most + 2)
    if not name[:1].isalpha() or len(name) > most:
        fix = (
            f"Use up to {most} letters from a to z, digits and underscores, starting with a letter."
        )
        raise Refusal(
            f"unknown_{what}", f"{quoted(asked)} cannot be the name of a new {what}.", fix
        )
    return name


def _is_called(table: Table, name: str) -> bool:
    return squash(name) in map(squash, (table.name, table.short_name, table.noun))


def _fit(
    grid: Grid, upload: Upload, table: Table, tables: Mapping[str, Table], exports: Exports
) -> int:
    """A point for each header that the table knows; more for its name and its required fields."""
    layout = exports.layout(table)
    targets = targets_of(table, layout, tables)
    headers = [upload.mapping.get(header, header) for header in grid.headers]
    matched = match(headers, table, layout, targets, {}).values()
    found = [target for name, target in targets.items() if name in matched]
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
