"""Works out what a custom app's tables declare: their nouns, labels and links."""

import re
from dataclasses import replace

from world import catalog, custom
from world.reading.inference import NAMES
from world.rows import Rows
from world.schema import Field, Table, Type
from world.snapshot import Snapshot
from world.values import fold

_IRREGULAR = {"people": "person", "children": "child", "movies": "movie", "analyses": "analysis"}
_IRREGULAR |= {"news": "news", "series": "series", "statuses": "status", "aliases": "alias"}
_KEYS = {"sku", "code", "key", "ref", "reference", "number", "slug", "isbn", "email"}


def singular(name: str) -> str:
    """`"time_entries"` is a table of `"time entry"`."""
    *rest, last = name.split("_")
    regular = re.sub(r"(?<=..)ies$", "y", last)
    regular = re.sub(r"(?<=ss|sh|ch|.x)es$|(?<=.[^sui])s$", "", regular)
    return " ".join([*rest, _IRREGULAR.get(last, regular)])


def new_table(app: str, name: str) -> Table:
    return Table(f"{app}.{name}", singular(name), (custom.ID,))


def shape(snapshot: Snapshot, name: str, has_ids: bool) -> Snapshot:
    """Declare what one table's records show, then link the app's tables that now fit together."""
    rows = snapshot.rows(name)
    snapshot = catalog.extend(snapshot, _redeclared(rows, _described(rows, has_ids)))
    app = [each for each in snapshot.tables.values() if each.table.app == rows.table.app]
    return catalog.extend(snapshot, *(_linked(each, app) for each in app))


def _described(rows: Rows, has_ids: bool) -> Table:
    table = rows.table
    texts = [f.name for f in table.fields if f.type is Type.TEXT and not f.many]
    noun = table.noun.replace(" ", "_")
    likely = (*NAMES, noun, *(f"{noun}_{each}" for each in NAMES), "full_name", *texts)
    label = next((name for name in likely if name in texts), "id")
    prefix = re.sub(r"[0-9].*", "", next(iter(rows.positions), ""))
    numbered = all(id.startswith(prefix) and id[len(prefix) :].isdigit() for id in rows.positions)
    # With no ids, a later file can update a record only through a key such as a SKU.
    keys = [
        name
        for name in texts + ["email"] * ("email" in table.by_name)
        if name.removeprefix(f"{noun}_") in _KEYS
    ]
    candidates = [table.unique] if table.unique in table.by_name else [] if has_ids else keys
    return replace(
        table,
        label=label,
        cited_as=f"{{{label}}}" if _tells_apart(rows, label) else "{id}",
        unique=next((name for name in candidates if _tells_apart(rows, name)), ""),
        id_prefix=prefix if numbered else "",
    )


def _tells_apart(rows: Rows, name: str) -> bool:
    values = [record[name] for record in rows.records]
    return all(isinstance(each, str) for each in values) and len(set(map(fold, values))) == len(
        values
    )


def _linked(rows: Rows, app: list[Rows]) -> Rows:
    fields = tuple(_as_link(rows, field, app) for field in rows.table.fields)
    return _redeclared(rows, replace(rows.table, fields=fields))


def _as_link(rows: Rows, field: Field, app: list[Rows]) -> Field:
    """A link holds only ids of one table. Where they are bare numbers, its name must agree too."""
    if field.type not in (Type.TEXT, Type.CHOICE, Type.INTEGER) or field.many:
        return field
    ids = {str(record[field.name]) for record in rows.records if record[field.name] is not None}
    title = f" {field.title}"
    for other in app if ids and field.name not in (rows.table.label, rows.table.unique) else ():
        named = title.endswith(f" {other.table.noun}") or (other is rows and title == " parent")
        telling = other is not rows and not any(map(str.isdigit, ids))
        if (named or telling) and ids <= other.positions.keys():
            return replace(field, type=Type.LINK, link=other.table.name, choices=())
    return field


def _redeclared(rows: Rows, table: Table) -> Rows:
    if table == rows.table:
        return rows
    links = [field.name for field in table.fields if field.link]
    return Rows(
        table, (r | {n: str(r[n]) for n in links if r[n] is not None} for r in rows.records)
    )
