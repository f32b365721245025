"""What tools look up before they answer or write: filters, links, duplicates and the user."""

from collections.abc import Sequence

from world.copy import Copy
from world.refusal import Refusal
from world.schema import Table
from world.serving import given
from world.values import Json, Record


def fitting(
    copy: Copy, table: Table, since: str | None = None, until: str | None = None, /, **filters: Json
) -> Sequence[Record]:
    """The records that fit a LIST tool's filters, and were created between two times if given."""
    where = given(**filters)
    found = copy.rows(table.name, **where)
    if not found:
        # A name given as an id must not read as "there are none".
        check_links(copy, table, where)
    return within(found, "created_at", since, until)


def within(
    records: Sequence[Record], field: str, since: str | None, until: str | None
) -> Sequence[Record]:
    """The records whose time or date is in a range. Either end may be left open."""
    if since is None and until is None:
        return records
    return [r for r in records if r[field] and (since or "") <= r[field] <= (until or r[field])]


def check_links(copy: Copy, table: Table, values: Record) -> None:
    for name, value in values.items():
        if value is not None and (link := table.by_name[name].link):
            copy.need(link, value)


def check_write(copy: Copy, table: Table, values: Record, id: str | None = None) -> Record:
    """The values, once their links lead somewhere and no other record has their unique one."""
    check_links(copy, table, values)
    value = values.get(table.unique)
    for other in copy.rows(table.name, **{table.unique: value}) if value else ():
        if other["id"] != id:
            message = f"The {table.noun} {other['id']} already has the {table.unique} {value!r}."
            raise Refusal("already_taken", message, f"Use that {table.noun}, or another value.")
    return values


def my_id(copy: Copy, people: Table) -> str | None:
    """The id, in one app, of the person for whom agents act."""
    found = copy.rows(people.name, email=copy.snapshot.me) if copy.snapshot.me else ()
    return str(found[0]["id"]) if found else None
