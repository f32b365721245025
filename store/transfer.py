"""Copies a workspace from one database to another of the same schema, whichever kind each is."""

from collections.abc import Iterator
from typing import Any

from peewee import AutoField, Database, Model, Tuple

from store.models import Stored, Workspace

_ROWS_AT_ONCE = 200


def copy_workspace(source: Database, target: Database, workspace: str) -> None:
    """Call it inside a transaction on each. Serial ids are given anew; all others are kept."""
    renumbered: dict[type[Model], dict[int, int]] = {}
    for model in workspace_tables():
        fields = [field for field in model._meta.sorted_fields if not isinstance(field, AutoField)]
        serial = isinstance(model._meta.primary_key, AutoField)
        columns = ", ".join(f'"{field.column_name}"' for field in fields)
        marks = ", ".join([target.param] * len(fields))
        insert = f'INSERT INTO "{model._meta.table_name}" ({columns}) VALUES ({marks})'
        for row in _rows(source, model, workspace):
            values = [_moved(field, row[field.name], renumbered) for field in fields]
            made = target.execute_sql(insert + " RETURNING id" * serial, values)
            if serial:
                renumbered.setdefault(model, {})[row["id"]] = made.fetchall()[0][0]


def workspace_tables() -> list[Any]:
    """Every table that leads to a workspace by its links. Each is declared after its parents."""
    return [model for model in Stored.__subclasses__() if _owned(model, "") is not None]


def _owned(model: Any, workspace: str) -> Any:
    """The condition that one of its rows belongs to the workspace."""
    if model is Workspace:
        return Workspace.id == workspace
    for link, parent in model._meta.refs.items():
        if not link.null and (condition := _owned(parent, workspace)) is not None:
            return link.in_(parent.select(link.rel_field).where(condition))
    return None


def _rows(source: Database, model: Any, workspace: str) -> Iterator[dict[str, Any]]:
    """A few at a time, since a row may hold a whole table of a user's data."""
    keys = model._meta.get_primary_keys()
    owned = model.select().where(_owned(model, workspace)).order_by(*keys).dicts().bind(source)
    rows = list(owned.limit(_ROWS_AT_ONCE))
    while rows:
        yield from rows
        later = Tuple(*keys) > Tuple(*(rows[-1][key.name] for key in keys))
        rows = list(owned.where(later).limit(_ROWS_AT_ONCE))


def _moved(field: Any, value: Any, renumbered: dict[type[Model], dict[int, int]]) -> Any:
    parent = getattr(field, "rel_model", None)
    if parent in renumbered and value is not None:
        return renumbered[parent][value]
    return bytes(value) if isinstance(value, memoryview) else value
