"""Shopify's Admin API: REST, and GraphQL for the same operations."""

from world.apps.shopify import reads, writes
from world.apps.shopify.routes import customers, orders, refunds
from world.apps.shopify.routes.lists import ADMIN
from world.rest.http import Reply, Trouble
from world.rest.routes import NOT_A_WORD, Vendor, route, routes_in
from world.rest.visit import Visit
from world.tool import tools_in
from world.values import Record

_GRAPHQL = "/graphql.json"


@route("POST", ADMIN + _GRAPHQL, reads.search_orders, reads.search_customers, *tools_in(writes))
def _graphql(visit: Visit) -> Record:
    from world.apps.shopify.routes import executing  # graphql-core is slow to import

    return executing.answer(visit)


def _error(trouble: Trouble) -> Reply:
    if trouble.path.endswith(_GRAPHQL) and trouble.status == 429:
        return Reply({"errors": [{"message": "Throttled", "extensions": {"code": "THROTTLED"}}]})
    said = {"base": [trouble.message]} if trouble.status == 422 else trouble.message
    return Reply({"errors": said}, trouble.status)


VENDOR = Vendor(
    (*routes_in(orders, refunds, customers), _graphql),
    _error,
    {"id": NOT_A_WORD, "refund": NOT_A_WORD},
)
