"""Zendesk's records and lists as its API shows them."""

from collections.abc import Sequence
from urllib.parse import quote

from world.apps.zendesk.tables import COMMENTS, ORGANIZATIONS, TICKETS, USERS
from world.rest.http import not_served, numeric
from world.rest.visit import Visit
from world.schema import Table, Type
from world.values import Record

V2 = "/api/v2"
_SIDELOADS = {USERS.short_name: USERS, ORGANIZATIONS.short_name: ORGANIZATIONS}


def shape(visit: Visit, table: Table, record: Record) -> Record:
    """Zendesk's names are ours, so columns that a file brought come along."""
    fields = visit.copy.snapshot.table(table.name).fields
    ids = {f.name: numeric(record[f.name]) for f in fields if f.type in (Type.ID, Type.LINK)}
    shown = record | ids
    if table is COMMENTS:
        return shown | {"type": "Comment", "plain_body": record["body"], "attachments": []}
    shown["url"] = f"{visit.request.base}{V2}/{table.short_name}/{quote(record['id'])}.json"
    if table is TICKETS:
        return shown | {"raw_subject": record["subject"], "custom_fields": [], "group_id": None}
    if table is USERS:
        return shown | {"active": True, "suspended": False}
    domain = shown.pop("domain")
    return shown | {"domain_names": [domain] if domain else []}


def one(visit: Visit, table: Table, record: Record) -> Record:
    return {table.noun: shape(visit, table, record), **_sideloaded(visit, table, [record])}


def listing(visit: Visit, table: Table, records: Sequence[Record]) -> Record:
    """A page by cursor when `page[size]` or `page[after]` is given, else by number."""
    found, paging = page_of(visit, table, records)
    shown = [shape(visit, table, record) for record in found]
    return {table.short_name: shown, **_sideloaded(visit, table, found), **paging}


def page_of(visit: Visit, table: Table, records: Sequence[Record]) -> tuple[list[Record], Record]:
    params = visit.params
    by, descending = _order(visit, table)
    if "page[size]" not in params and "page[after]" not in params:
        part, paging = numbered(visit, len(records))
        return visit.show(table, ordered(table, records, by, descending)[part]), paging
    if by and table.by_name[by].choices:
        raise not_served(f"sorting by {by} with page[size]", "Use per_page and page.")
    cursor, size = params.text("page[after]"), params.number("page[size]", 100, 100)
    found, after = visit.page(table, records, cursor, size, by, descending)
    following = after and visit.url(visit.request.params | {"page[after]": after})
    meta = {"has_more": bool(after), "after_cursor": after, "before_cursor": None}
    return found, {"meta": meta, "links": {"next": following, "prev": None}}


def numbered(visit: Visit, count: int) -> tuple[slice, Record]:
    size = visit.page_size(visit.params.number("per_page", 100, 100))
    page = visit.params.number("page", 1)

    def url(number: int) -> str | None:
        exists = number > 0 and (number - 1) * size < count
        return visit.url(visit.request.params | {"page": number}) if exists else None

    paging = {"next_page": url(page + 1), "previous_page": url(page - 1), "count": count}
    return slice((page - 1) * size, page * size), paging


def ordered(
    table: Table, records: Sequence[Record], by: str | None, descending: bool
) -> Sequence[Record]:
    if by:
        ranks = {choice: str(rank) for rank, choice in enumerate(table.by_name[by].choices)}
        records = sorted(records, key=lambda record: ranks.get(record[by], record[by]) or "")
    return records[::-1] if descending else records


def _order(visit: Visit, table: Table) -> tuple[str | None, bool]:
    sortable = ("created_at", "updated_at", "status", "priority", "subject", "name")
    names = ["id", *(name for name in sortable if name in table.by_name)]
    sort = visit.params.choice("sort", "", *names, *(f"-{name}" for name in names))
    by = sort.removeprefix("-") or visit.params.choice("sort_by", *names)
    descending = visit.params.choice("sort_order", "asc", "desc") == "desc"
    return None if by == "id" else by, descending or sort.startswith("-")


def _sideloaded(visit: Visit, table: Table, records: Sequence[Record]) -> Record:
    loaded = {}
    for name in visit.params.commas("include"):
        if name == "None":  # how zenpy says that it wants none
            continue
        if not (other := _SIDELOADS.get(name)):
            raise not_served(f"include={name[:80]}", "Use users or organizations.")
        links = [field.name for field in table.fields if field.link == other.name]
        ids = dict.fromkeys(record[link] for record in records for link in links)
        found = filter(None, (visit.linked(other, id) for id in ids))
        loaded[name] = [shape(visit, other, record) for record in found]
    return loaded
