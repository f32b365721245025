"""Shopify's records as its REST API shows them."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from world.apps.shopify.tables import CUSTOMERS, LINE_ITEMS, ORDERS, REFUNDS
from world.apps.shopify.writes import NEVER_PAID
from world.copy import Copy
from world.rest.http import numeric
from world.rest.visit import Visit
from world.schema import Table
from world.values import Json, Record, money

ADDRESS = ("city", "province", "zip", "country")
GATEWAY = "manual"


def gid(kind: str, id: str) -> str:
    return f"gid://shopify/{kind}/{id}"


def names(customer: Record) -> tuple[str | None, str | None]:
    first, _, last = (customer["name"] or "").partition(" ")
    return first or None, last or None


def net(order: Record) -> str:
    return money(Decimal(order["total"]) - Decimal(order["refunded_amount"] or 0))


def spent(copy: Copy, customer: Record) -> str:
    orders = copy.rows(ORDERS.name, customer_id=customer["id"])
    return money(sum(Decimal(net(o)) for o in orders if o["financial_status"] not in NEVER_PAID))


def parts_of(visit: Visit, table: Table, order: Record) -> list[Record]:
    return visit.embed(table, visit.copy.rows(table.name, order_id=order["id"]))


def order(visit: Visit, record: Record, fields: Sequence[str] = ()) -> Record:
    def buyer() -> Record | None:
        found = visit.linked(CUSTOMERS, record["customer_id"])
        return found and customer(visit, found)

    status = record["fulfillment_status"]
    same = ("name", "email", "created_at", "cancelled_at", "financial_status", "currency", "note")
    shown = {
        **_identity(visit, ORDERS, "Order", record),
        **{name: record[name] for name in same},
        "order_number": numeric(re.sub("[^0-9]", "", record["name"]).lstrip("0") or None),
        "fulfillment_status": None if status == "unfulfilled" else status,
        "total_price": record["total"],
        "current_total_price": net(record),
        "tags": ", ".join(record["tags"]),
        "shipping_address": {name: record[f"shipping_{name}"] for name in ("city", "province")},
        "customer": buyer,
        "line_items": lambda: [line_item(it) for it in parts_of(visit, LINE_ITEMS, record)],
        "refunds": lambda: [refund(visit, it) for it in parts_of(visit, REFUNDS, record)],
    }
    return _only(shown, fields)


def customer(visit: Visit, record: Record, fields: Sequence[str] = ()) -> Record:
    first, last = names(record)
    address = {name: record[name] for name in ADDRESS}
    addresses = [address | {"default": True}] if any(address.values()) else []
    shown = {
        **_identity(visit, CUSTOMERS, "Customer", record),
        **{name: record[name] for name in ("email", "phone", "note", "created_at")},
        "first_name": first,
        "last_name": last,
        "tags": ", ".join(record["tags"]),
        "orders_count": lambda: len(visit.copy.rows(ORDERS.name, customer_id=record["id"])),
        "total_spent": lambda: spent(visit.copy, record),
        "addresses": addresses,
        **({"default_address": addresses[0]} if addresses else {}),
    }
    return _only(shown, fields)


def line_item(record: Record) -> Record:
    same = {name: record[name] for name in ("title", "sku", "quantity", "price")}
    return {"id": numeric(record["id"]), "name": record["title"], **same}


def refund(visit: Visit, record: Record, fields: Sequence[str] = ()) -> Record:
    paid_for = visit.copy.need(ORDERS.name, record["order_id"])
    shown = {
        **_identity(visit, REFUNDS, "Refund", record),
        "order_id": numeric(record["order_id"]),
        "note": record["note"],
        "created_at": record["created_at"],
        "refund_line_items": [],
        "transactions": [transaction(paid_for, record)],
    }
    return _only(shown, fields)


def transaction(order: Record, refund: Record | None = None) -> Record:
    """An order has one payment, under the order's own id, and one transaction for each refund."""
    return {
        "id": numeric((refund or order)["id"]),
        "order_id": numeric(order["id"]),
        "parent_id": numeric(order["id"]) if refund else None,
        "kind": "refund" if refund else "sale",
        "status": "success",
        "gateway": GATEWAY,
        "amount": refund["amount"] if refund else order["total"],
        "currency": order["currency"],
        "created_at": (refund or order)["created_at"],
    }


def transactions(visit: Visit, order: Record) -> list[Record]:
    payment = [] if order["financial_status"] in NEVER_PAID else [transaction(order)]
    return payment + [transaction(order, each) for each in parts_of(visit, REFUNDS, order)]


def _identity(visit: Visit, table: Table, kind: str, record: Record) -> Record:
    """Its ids, and the columns that a file brought."""
    brought = (
        field.name for field in visit.copy.snapshot.table(table.name).fields if field.learned
    )
    ids = {"id": numeric(record["id"]), "admin_graphql_api_id": gid(kind, record["id"])}
    return ids | {name: record[name] for name in brought}


def _only(shown: dict[str, Json | Callable[[], Json]], fields: Sequence[str]) -> Record:
    """What is embedded is looked up, and so served, only if it is asked for."""
    kept = ((name, value) for name, value in shown.items() if not fields or name in fields)
    return {name: value() if callable(value) else value for name, value in kept}
