"""Shopify's REST routes for refunds, and for the transactions that a refund names."""

import re
from decimal import Decimal

from world.apps.shopify import reads, writes
from world.apps.shopify.routes import shapes
from world.apps.shopify.routes.lists import ADMIN, listing, resume
from world.apps.shopify.tables import LINE_ITEMS, ORDERS, REFUNDS
from world.refusal import Refusal
from world.rest.given import Given
from world.rest.http import Reply, malformed, not_served, numeric
from world.rest.routes import route
from world.rest.visit import Visit
from world.values import Record, money

_ORDER = ADMIN + "/orders/{id}"


@route("GET", _ORDER + "/refunds.json", reads.list_refunds)
def list_refunds(visit: Visit, id: str) -> Reply:
    resume(visit)
    return listing(visit, REFUNDS, visit.every(reads.list_refunds, order_id=id), shapes.refund)


@route("GET", _ORDER + "/refunds/{refund}.json", reads.get_refund)
def get_refund(visit: Visit, id: str, refund_id: str) -> Record:
    found = visit.call(reads.get_refund, id=refund_id)
    if found["order_id"] != id:
        raise Refusal("not_found", f"Order {id} has no refund {refund_id}.", "List its refunds.")
    return {"refund": shapes.refund(visit, found, visit.params.commas("fields"))}


@route("GET", _ORDER + "/transactions.json", reads.get_order)
def list_transactions(visit: Visit, id: str) -> Record:
    return {"transactions": shapes.transactions(visit, visit.call(reads.get_order, id=id))}


@route("POST", _ORDER + "/refunds/calculate.json", reads.get_order)
def calculate(visit: Visit, id: str) -> Record:
    order, given = visit.call(reads.get_order, id=id), visit.body.part("refund")
    check_currency(visit, id, given)
    items = {item["id"]: item for item in shapes.parts_of(visit, LINE_ITEMS, order)}
    lines = [_line(items, line) for line in given.parts("refund_line_items")]
    most = Decimal(shapes.net(order))
    amount = min(sum(Decimal(line["subtotal"]) for line in lines), most)
    suggested = {
        "order_id": numeric(id),
        "parent_id": numeric(id),
        "kind": "suggested_refund",
        "gateway": shapes.GATEWAY,
        "amount": money(amount),
        "maximum_refundable": money(most),
    }
    shown = {"currency": order["currency"], "refund_line_items": lines}
    return {"refund": shown | {"transactions": [suggested]}}


@route("POST", _ORDER + "/refunds.json", writes.create_refund)
def create_refund(visit: Visit, id: str) -> Reply:
    made = refund(visit, id, visit.body.part("refund"))
    return Reply({"refund": shapes.refund(visit, made)}, 201)


def refund(visit: Visit, order_id: str, given: Given) -> Record:
    """The money is what the transactions say. Which lines it was for is not kept."""
    given.skip("notify", "order_id", "refund_line_items", "shipping", "discrepancy_reason")
    check_currency(visit, order_id, given)
    amounts = []
    for each in given.parts("transactions"):
        each.skip("parent_id", "gateway", "order_id", "maximum_refundable")
        each.choice("kind", "refund", "REFUND")
        check_currency(visit, order_id, each)
        if not re.fullmatch(r"[0-9]{1,15}(\.[0-9]{1,9})?", amount := each.need("amount")):
            raise malformed(f"{amount[:40]!r} is not an amount.", 'Write it as "19.50".')
        amounts.append(Decimal(amount))
    if not amounts:
        raise not_served("a refund that moves no money", "Give transactions, with an amount.")
    note = given.pick("note")
    return visit.call(writes.create_refund, order_id=order_id, amount=str(sum(amounts)), **note)


def check_currency(visit: Visit, order_id: str, given: Given) -> None:
    given.choice("currency", visit.copy.need(ORDERS.name, order_id)["currency"])


def _line(items: dict[str, Record], line: Given) -> Record:
    id, quantity = line.need("line_item_id"), line.number("quantity", 1)
    if id not in items or quantity > (items[id]["quantity"] or 0):
        message = f"The order does not hold {quantity} of the line item {id!r}."
        raise Refusal("invalid_line_item", message, "Take both from its line_items.")
    price = items[id]["price"]
    shown = {"line_item_id": numeric(id), "quantity": quantity, "price": price}
    return shown | line.pick("restock_type") | {"subtotal": money(Decimal(price or 0) * quantity)}
