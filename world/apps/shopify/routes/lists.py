"""How Shopify's REST lists are narrowed, ordered and paged."""

import base64
from collections.abc import Callable, Sequence
from urllib.parse import parse_qsl, urlencode

from world.rest.http import Reply, malformed, numeric
from world.rest.visit import Visit
from world.schema import Table
from world.values import Record

ADMIN = "/admin[/api/{version}]"

Shape = Callable[[Visit, Record, Sequence[str]], Record]

_AFTER = "last_id"
_EVERY_PAGE = ("limit", "fields")


def resume(visit: Visit) -> None:
    """As at Shopify, `page_info` carries the first page's filters, and takes no others."""
    if not (info := visit.params.text("page_info")):
        return
    if others := visit.params.values.keys() - {"page_info", *_EVERY_PAGE}:
        raise malformed(f"{min(others)} cannot be passed when page_info is present.")
    try:
        carried = dict(parse_qsl(base64.urlsafe_b64decode(info + "==").decode()))
    except ValueError:
        carried = {}
    if _AFTER not in carried:
        raise malformed("page_info is not valid.", "Follow the Link header.")
    visit.params.values = carried | visit.params.values


def period(visit: Visit) -> Record:
    # An unescaped + in a time's zone arrives as a space.
    bounds = {name: visit.params.text(name) for name in ("created_at_min", "created_at_max")}
    return {name: at and at[:11] + at[11:].replace(" ", "+") for name, at in bounds.items()}


def narrowed(visit: Visit, records: Sequence[Record]) -> Sequence[Record]:
    if ids := set(visit.params.commas("ids")):
        records = [record for record in records if record["id"] in ids]
    if since := visit.params.number("since_id", 0, 10**18):
        numbers = ((numeric(record["id"]), record) for record in records)
        records = [record for id, record in numbers if isinstance(id, int) and id > since]
    return records


def listing(visit: Visit, table: Table, records: Sequence[Record], shape: Shape) -> Reply:
    params = visit.params
    sorts = [f"{by} {way}" for by in ("created_at", "id") for way in ("desc", "asc")]
    if order := params.text("order"):
        params.values = params.values | {"order": order.lower()}
    usual = "id asc" if "since_id" in params else sorts[0]
    by, way = params.choice("order", *dict.fromkeys([usual, *sorts])).split()
    found, after = visit.page(
        table,
        narrowed(visit, records),
        params.text(_AFTER),
        params.number("limit", 50, 250),
        None if by == "id" else by,
        way == "desc",
    )
    fields = params.commas("fields")
    body = {table.short_name: [shape(visit, record, fields) for record in found]}
    return Reply(body, headers={"Link": f'<{_next(visit, after)}>; rel="next"'} if after else {})


def _next(visit: Visit, after: str) -> str:
    given = visit.params.values
    names = (name for name in given if name not in ("page_info", *_EVERY_PAGE))
    carried = {name: ",".join(visit.params.texts(name)) for name in names} | {_AFTER: after}
    info = base64.urlsafe_b64encode(urlencode(carried).encode()).decode().rstrip("=")
    return visit.url({name: given.get(name) for name in _EVERY_PAGE} | {"page_info": info})
