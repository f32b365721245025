"""An app's trash. Trashing is a deletion, so a check cannot tell it from deleting for good.

The write keeps the record's values, from which the app can show it and bring it back.
"""

from world.changes import Action, Write
from world.copy import Copy
from world.values import Record


def trashed(copy: Copy, table: str) -> dict[str, Record]:
    last = {write.id: write for write in copy.writes if write.table == table}
    return {id: w.values for id, w in last.items() if w.action is Action.DELETE and w.values}


def held(copy: Copy, table: str, id: str) -> Record:
    """A record, whether or not it is in the trash."""
    return copy.get(table, id) or trashed(copy, table).get(id) or copy.need(table, id)


def trash(copy: Copy, table: str, id: str, derived: bool = False) -> Record:
    record = held(copy, table, id)
    if copy.get(table, id):
        copy.apply(Write(table, id, Action.DELETE, record, derived))
    return record


def restore(copy: Copy, table: str, id: str, derived: bool = False) -> Record:
    record = held(copy, table, id)
    if not copy.get(table, id):
        copy.apply(Write(table, id, Action.CREATE, record, derived))
    return record


def destroy(copy: Copy, table: str, id: str, derived: bool = False) -> Record:
    """Delete for good, from the trash too."""
    record = restore(copy, table, id, derived=True)
    copy.delete(table, id, derived)
    return record
