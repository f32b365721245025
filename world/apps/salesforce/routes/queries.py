"""Salesforce's routes for SOQL."""

import base64
import zlib

from world.apps.salesforce.routes import shapes
from world.apps.salesforce.routes.shapes import DATA
from world.refusal import Refusal
from world.rest.routes import route
from world.rest.visit import Visit
from world.values import Record

_QUERY = "salesforce_query"
_BATCH = 2000
_MOST_CHARACTERS = 100_000  # Salesforce's limit on a query


@route("GET", DATA + "/query", _QUERY)
def query(visit: Visit) -> Record:
    return _page(visit, visit.params.need("q"), None)


@route("GET", DATA + "/query/{locator}", _QUERY)
def query_more(visit: Visit, locator: str) -> Record:
    """A locator holds its query, so that any process can go on with it."""
    try:
        packed = base64.urlsafe_b64decode(locator + "==")
        cursor, text = zlib.decompressobj().decompress(packed, _MOST_CHARACTERS).split(b" ", 1)
        asked = text.decode(), cursor.decode()
    except (ValueError, zlib.error):
        message = "That is not a query locator."
        raise Refusal("invalid_cursor", message, "Follow nextRecordsUrl.") from None
    return _page(visit, *asked)


def _page(visit: Visit, text: str, cursor: str | None) -> Record:
    later = {"cursor": cursor} if cursor else {}
    page = visit.call(visit.tools[_QUERY], query=text, limit=_BATCH, **later)
    records = [_record(visit, item, page["numeric"], "") for item in page["items"]]
    reply = {"totalSize": page["total"], "done": not page["next"], "records": records}
    if page["next"]:
        locator = base64.urlsafe_b64encode(zlib.compress(f"{page['next']} {text}".encode()))
        reply["nextRecordsUrl"] = f"{shapes.root(visit)}/query/{locator.decode().rstrip('=')}"
    return reply


def _record(visit: Visit, item: Record, numeric: list[str], path: str) -> Record:
    about = item["attributes"]
    shown = {"attributes": shapes.attributes(visit, about["type"], about.get("id"))}
    return shown | {
        name: _record(visit, held, numeric, f"{path}{name}.")
        if isinstance(held, dict)
        else shapes.value(held, path + name in numeric)
        for name, held in item.items()
        if name != "attributes"
    }
