"""A snapshot as it is stored: a small manifest that names each table's rows by their hash.

Snapshots share the tables that they have in common, in the database and in memory.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from world import catalog, custom
from world.rows import Rows
from world.schema import Field, Table
from world.snapshot import Snapshot
from world.values import Record

FORMAT = 1

_FIELDS = TypeAdapter(tuple[Field, ...])
_TABLE = TypeAdapter(Table)
_in_memory: WeakValueDictionary[tuple[Table, str], Rows] = WeakValueDictionary()


def describe(snapshot: Snapshot) -> str:
    tables = {
        name: {"digest": rows.digest, "count": rows.count, **_learned(rows.table)}
        for name, rows in sorted(snapshot.tables.items())
    }
    return json.dumps({"format": FORMAT, "now": snapshot.now, "me": snapshot.me, "tables": tables})


def name_of(manifest: str) -> str:
    return hashlib.sha256(manifest.encode()).hexdigest()


def restore(manifest: str, fetch: Callable[[str], bytes]) -> Snapshot:
    """`fetch` gives the `Rows.pack()` of a digest, and is not called until that table is read."""
    described = json.loads(manifest)
    tables = []
    for name, part in described["tables"].items():
        table = _declared(name, part)
        rows = Rows.stored(table, part["digest"], part["count"], partial(fetch, part["digest"]))
        tables.append(_in_memory.setdefault((table, part["digest"]), rows))
    return catalog.extend(Snapshot(described["now"], described["me"]), *tables)


def _learned(table: Table) -> Record:
    """What the code does not declare: some fields of a shipped table, or all of a custom one."""
    if custom.is_custom(table):
        return {"custom": _TABLE.dump_python(table, mode="json", exclude_defaults=True)}
    learned = tuple(field for field in table.fields if field.learned or field.picklist)
    return {"learned": _FIELDS.dump_python(learned, mode="json", exclude_defaults=True)}


def _declared(name: str, part: Record) -> Table:
    if "custom" in part:
        return _TABLE.validate_python(part["custom"])
    table = next(t for t in catalog.shipped()[name.partition(".")[0]].tables if t.name == name)
    learned = {field.name: field for field in _FIELDS.validate_python(part["learned"])}
    return replace(table, fields=tuple((table.by_name | learned).values()))
