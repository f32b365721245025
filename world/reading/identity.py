"""Tells whether a row or a link means a record that is already there."""

from world.reading.staged import Staged
from world.schema import Table
from world.values import Record


def can_make(table: Table) -> bool:
    """A name is enough to make a person, an organization or a channel, but not an order."""
    required = {field.name for field in table.fields if field.required}
    return (table.people or table.label == table.unique) and required <= {table.label}


def is_nameless(table: Table, record: Record) -> bool:
    """It was made from an address or an id, which stands in for its name."""
    label = record[table.label]
    return (
        not label or label == record["id"] or (table.people and label == record.get(table.unique))
    )


def same_as(staged: Staged, values: Record) -> list[Record]:
    """The records that these values could mean. A person is the same by address, else by name."""
    table = staged.table
    unique, label = values.get(table.unique), values.get(table.label)
    if unique and (found := staged.find(table.unique, unique)):
        return found
    if not (table.people and label):
        return []
    unaddressed = staged.find(table.label, label, without=table.unique)
    return unaddressed if unique else unaddressed or staged.find(table.label, label)
