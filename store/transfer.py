"""Copies a workspace from one database to another of the same schema, whichever kind each is."""

from collections.abc import Iterator
from typing import Any

from peewee import AutoField, Database, Model, Tuple

from store.models import Invitation, Member, PasswordReset, Person, Stored, Workspace

_ROWS_AT_ONCE = 200
_ONE_TIME_LINKS = (Invitation, PasswordReset)  # a restore would make a used one work again


def copy_workspace(source: Database, target: Database, workspace: str) -> list[str]:
    """Call it inside a transaction on each. Serial ids are given anew; all others are kept.

    A person whose email the target knows stays as they are there. Those emails come back.
    """
    known = _known_people(source, target, workspace)
    renumbered: dict[type[Model], dict[Any, Any]] = {Person: {id: known[id].id for id in known}}
    for model in workspace_tables():
        fields = [field for field in model._meta.sorted_fields if not isinstance(field, AutoField)]
        serial = isinstance(model._meta.primary_key, AutoField)
        columns = ", ".join(f'"{field.column_name}"' for field in fields)
        marks = ", ".join([target.param] * len(fields))
        insert = f'INSERT INTO "{model._meta.table_name}" ({columns}) VALUES ({marks})'
        for row in _rows(source, model, workspace):
            if model is Person and row["id"] in known:
                continue
            values = [_moved(field, row[field.name], renumbered) for field in fields]
            made = target.execute_sql(insert + " RETURNING id" * serial, values)
            if serial:
                renumbered.setdefault(model, {})[row["id"]] = made.fetchall()[0][0]
    return sorted(person.email for person in known.values())


def workspace_tables() -> list[Any]:
    """Every table that leads to a workspace by its links. Each is declared after its parents."""
    lasting = (model for model in Stored.__subclasses__() if model not in _ONE_TIME_LINKS)
    return [model for model in lasting if _owned(model, "") is not None]


def _known_people(source: Database, target: Database, workspace: str) -> dict[str, Person]:
    """The target's own row for each, by their id in the source."""
    ids = {row["email"]: row["id"] for row in _rows(source, Person, workspace)}
    there = Person.select().where(Person.email.in_(list(ids))).bind(target)
    return {ids[person.email]: person for person in there}


def _owned(model: Any, workspace: str) -> Any:
    """The condition that one of its rows belongs to the workspace."""
    if model is Workspace:
        return Workspace.id == workspace
    if model is Person:
        return Person.id.in_(Member.select(Member.person).where(Member.workspace == workspace))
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


def _moved(field: Any, value: Any, renumbered: dict[type[Model], dict[Any, Any]]) -> Any:
    parent = getattr(field, "rel_model", None)
    if parent in renumbered and value is not None:
        return renumbered[parent].get(value, value)
    return bytes(value) if isinstance(value, memoryview) else value
