"""Shopify's search syntax, for customers and orders."""

from world.apps.shopify.tables import CUSTOMERS, LINE_ITEMS, ORDERS
from world.copy import Copy
from world.keywords import amount, choice, exact, named, time, words
from world.search import Syntax, Term, Test
from world.values import Record


def _order_text(copy: Copy, order: Record) -> list[str | None]:
    customer = copy.get(CUSTOMERS.name, order["customer_id"]) or {}
    titles = [item["title"] for item in copy.rows(LINE_ITEMS.name, order_id=order["id"])]
    own = [order[name] for name in ("name", "email", "note")]
    return [*own, *order["tags"], customer.get("name"), *titles]


def _sku(copy: Copy, term: Term) -> Test:
    ids = {
        item["order_id"] for item in filter(exact("sku")(copy, term), copy.rows(LINE_ITEMS.name))
    }
    return lambda order: order["id"] in ids


CUSTOMER_SEARCH = Syntax(
    CUSTOMERS,
    lambda _, it: [it["name"], it["email"], it["phone"], it["city"], it["note"], *it["tags"]],
    {
        **{name: exact(name) for name in ("id", "email", "phone", "city", "province", "country")},
        "name": words("name"),
        "tag": exact("tags"),
        "created_at": time("created_at"),
    },
    connectives=True,
)

ORDER_SEARCH = Syntax(
    ORDERS,
    _order_text,
    {
        **{name: exact(name) for name in ("id", "email", "customer_id")},
        "name": words("name"),
        "financial_status": choice(ORDERS, "financial_status"),
        "fulfillment_status": choice(
            ORDERS, "fulfillment_status", shipped="fulfilled", unshipped="unfulfilled"
        ),
        "status": named({"cancelled": lambda order: order["cancelled_at"] is not None}),
        "total_price": amount("total"),
        "created_at": time("created_at"),
        "tag": exact("tags"),
        "sku": _sku,
    },
    connectives=True,
)
