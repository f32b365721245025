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

from world import catalog
from world.rows import Rows
from world.schema import Field, Table
from world.snapshot import Snapshot

FORMAT = 1

_FIELDS = TypeAdapter(tuple[Field, ...])
_in_memory: WeakValueDictionary[tuple[Table, str], Rows] = WeakValueDictionary()


def describe(snapshot: Snapshot) -> str:
    tables = {
        name: {"digest": rows.digest, "count": rows.count, "learned": _learned(rows.table)}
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
        table = _declared(name, _FIELDS.validate_python(part["learned"]))
        rows = Rows.stored(table, part["digest"], part["count"], partial(fetch, part["digest"]))
        tables.append(_in_memory.setdefault((table, part["digest"]), rows))
    return catalog.extend(Snapshot(described["now"], described["me"]), *tables)


def _learned(table: Table) -> object:
    learned = tuple(field for field in table.fields if field.learned)
    return _FIELDS.dump_python(learned, mode="json", exclude_defaults=True)


def _declared(name: str, learned: tuple[Field, ...]) -> Table:
    table = next(t for t in catalog.shipped()[name.partition(".")[0]].tables if t.name == name)
    return replace(table, fields=table.fields + learned)
