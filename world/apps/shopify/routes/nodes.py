"""Shopify's records as GraphQL shows them. A field that is a function runs only if asked for."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial

from world.apps.shopify import reads
from world.apps.shopify.routes import shapes
from world.apps.shopify.routes.shapes import gid
from world.apps.shopify.tables import CUSTOMERS, LINE_ITEMS, ORDERS, REFUNDS
from world.rest.http import malformed
from world.rest.visit import Visit
from world.schema import Table
from world.values import Json, Record, money

MOST_ON_A_PAGE = 250
_SORTS = {
    "CREATED_AT": "created_at",
    "PROCESSED_AT": "created_at",
    "ORDER_NUMBER": "name",
    "NAME": "name",
    "TOTAL_PRICE": "total",
}


def order(visit: Visit, record: Record) -> Record:
    bag = partial(_bag, record["currency"])
    status = (record["fulfillment_status"] or "").replace("partial", "partially_fulfilled")

    def buyer(_: Json) -> Record | None:
        found = visit.linked(CUSTOMERS, record["customer_id"])
        return found and customer(visit, found)

    def items(_: Json, **paging: Json) -> Record:
        found = visit.copy.rows(LINE_ITEMS.name, order_id=record["id"])
        return connection(visit, LINE_ITEMS, found, partial(_line_item, record), paging)

    return {
        **_node("Order", record, "name", "email", "note", "tags"),
        "processedAt": record["created_at"],
        "cancelledAt": record["cancelled_at"],
        "currencyCode": record["currency"],
        "displayFinancialStatus": (record["financial_status"] or "").upper() or None,
        "displayFulfillmentStatus": status.upper() or None,
        "totalPriceSet": bag(record["total"]),
        "currentTotalPriceSet": bag(shapes.net(record)),
        "totalRefundedSet": bag(record["refunded_amount"] or "0.00"),
        "shippingAddress": {name: record[f"shipping_{name}"] for name in ("city", "province")},
        "customer": buyer,
        "lineItems": items,
        "refunds": lambda _, first=None: [
            refund(visit, each) for each in shapes.parts_of(visit, REFUNDS, record)[:first]
        ],
        "transactions": lambda _, first=None: [
            _transaction(each) for each in shapes.transactions(visit, record)[:first]
        ],
    }


def customer(visit: Visit, record: Record) -> Record:
    def bought() -> Sequence[Record]:
        return visit.copy.rows(ORDERS.name, customer_id=record["id"])

    def orders(_: Json, query: str | None = None, **paging: Json) -> Record:
        found = visit.every(reads.search_orders, query=query) if query else bought()
        own = [each for each in found if each["customer_id"] == record["id"]]
        return connection(visit, ORDERS, own, partial(order, visit), paging)

    first, last = shapes.names(record)
    return {
        **_node("Customer", record, "email", "phone", "note", "tags"),
        "displayName": record["name"] or record["email"] or record["phone"],
        "firstName": first,
        "lastName": last,
        "defaultEmailAddress": record["email"] and {"emailAddress": record["email"]},
        "defaultPhoneNumber": record["phone"] and {"phoneNumber": record["phone"]},
        "defaultAddress": {name: record[name] for name in shapes.ADDRESS},
        "numberOfOrders": lambda _: str(len(bought())),
        "amountSpent": lambda _: {
            "amount": shapes.spent(visit.copy, record),
            "currencyCode": next((each["currency"] for each in bought()), None),
        },
        "orders": orders,
    }


def refund(visit: Visit, record: Record) -> Record:
    paid_for = visit.copy.need(ORDERS.name, record["order_id"])
    return {
        **_node("Refund", record, "note"),
        "totalRefundedSet": _bag(paid_for["currency"], record["amount"]),
        "order": lambda _: order(visit, visit.embed(ORDERS, [paid_for])[0]),
    }


def connection(
    visit: Visit,
    table: Table,
    records: Sequence[Record],
    node: Callable[[Record], Record],
    paging: Record,
) -> Record:
    first, after = paging.get("first"), paging.get("after")
    if not 0 < (first or 0) <= MOST_ON_A_PAGE:
        raise malformed(f"first must be from 1 to {MOST_ON_A_PAGE}.", "Give it, and page on.")
    by = _SORTS.get(paging.get("sortKey") or ("PROCESSED_AT" if table is ORDERS else "ID"))
    found, more = visit.page(
        table, records, after, paging["first"], by, bool(paging.get("reverse"))
    )
    edges = [{"cursor": record["id"], "node": node(record)} for record in found]
    info = {
        "hasNextPage": bool(more),
        "hasPreviousPage": bool(after),
        "startCursor": found[0]["id"] if found else None,
        "endCursor": found[-1]["id"] if found else None,
    }
    return {"edges": edges, "nodes": [edge["node"] for edge in edges], "pageInfo": info}


def _node(kind: str, record: Record, *same: str) -> Record:
    return {
        "__typename": kind,
        "id": gid(kind, record["id"]),
        "legacyResourceId": record["id"],
        "createdAt": record.get("created_at"),
        **{name: record[name] for name in same},
    }


def _line_item(order: Record, item: Record) -> Record:
    total = item["price"] and money(Decimal(item["price"]) * (item["quantity"] or 0))
    return {
        **_node("LineItem", item, "title", "sku", "quantity"),
        "name": item["title"],
        "originalUnitPriceSet": item["price"] and _bag(order["currency"], item["price"]),
        "originalTotalSet": total and _bag(order["currency"], total),
    }


def _transaction(shown: Record) -> Record:
    return {
        **_node("OrderTransaction", shown, "gateway"),
        **{name: shown[name].upper() for name in ("kind", "status")},
        "amountSet": _bag(shown["currency"], shown["amount"]),
    }


def _bag(currency: str, amount: str) -> Record:
    value = {"amount": amount, "currencyCode": currency}
    return {"shopMoney": value, "presentmentMoney": value}
