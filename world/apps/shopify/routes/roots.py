"""The queries and mutations of Shopify's GraphQL API, each a method named as its field is."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial, wraps

from world.apps.shopify import reads, writes
from world.apps.shopify.routes import customers, nodes, refunds, shapes
from world.apps.shopify.tables import CUSTOMERS, ORDERS
from world.refusal import Refusal
from world.rest.given import Given
from world.rest.http import malformed
from world.rest.visit import Visit
from world.tool import Tool
from world.values import Json, Record, listed

_NODES = {
    "Order": (reads.get_order, nodes.order),
    "Customer": (reads.get_customer, nodes.customer),
    "Refund": (reads.get_refund, nodes.refund),
}
_ORDERS = (reads.list_orders, reads.search_orders)
_CUSTOMERS = (reads.list_customers, reads.search_customers)


def _mutation(change: Callable[..., Record]) -> Callable[..., Record]:
    """What the app refuses comes back in the payload's `userErrors`."""

    @wraps(change)
    def resolve(roots: "Roots", info: Json, **arguments: Json) -> Record:
        payload, errors = {}, []
        try:
            payload = change(roots, **arguments)
        except Refusal as refusal:
            roots.refused[info.path.key] = refusal
            errors = [{"message": str(refusal), "code": "INVALID"}]
        return payload | dict.fromkeys(("userErrors", "orderCancelUserErrors"), errors)

    return resolve


class Roots:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.refused: dict[str, Refusal] = {}
        """By the mutation's name in the reply."""

    def node(self, _: Json, id: str, kinds: tuple[str, ...] = tuple(_NODES)) -> Record | None:
        kind, own = _read_gid(id, *kinds)
        tool, show = _NODES[kind]
        try:
            return show(self.visit, self.visit.call(tool, id=own))
        except Refusal:
            return None

    def order(self, info: Json, id: str) -> Record | None:
        return self.node(info, id, ("Order",))

    def customer(self, info: Json, id: str) -> Record | None:
        return self.node(info, id, ("Customer",))

    def refund(self, info: Json, id: str) -> Record | None:
        return self.node(info, id, ("Refund",))

    def orders(self, _: Json, query: str | None = None, **paging: Json) -> Record:
        found, show = self._found(_ORDERS, query), partial(nodes.order, self.visit)
        return nodes.connection(self.visit, ORDERS, found, show, paging)

    def customers(self, _: Json, query: str | None = None, **paging: Json) -> Record:
        found, show = self._found(_CUSTOMERS, query), partial(nodes.customer, self.visit)
        return nodes.connection(self.visit, CUSTOMERS, found, show, paging)

    def ordersCount(self, _: Json, query: str | None = None) -> Record:
        count = self.visit.count(ORDERS, self._found(_ORDERS, query))
        return {"count": count, "precision": "EXACT"}

    def customersCount(self, _: Json, query: str | None = None) -> Record:
        count = self.visit.count(CUSTOMERS, self._found(_CUSTOMERS, query))
        return {"count": count, "precision": "EXACT"}

    @_mutation
    def customerCreate(self, input: Record) -> Record:
        return self._saved(None, input)

    @_mutation
    def customerUpdate(self, input: Record) -> Record:
        return self._saved(_read_gid(input.get("id") or "", "Customer")[1], input)

    @_mutation
    def orderUpdate(self, input: Record) -> Record:
        values = input | {"id": _read_gid(input["id"], "Order")[1]}
        return {"order": nodes.order(self.visit, self.visit.call(writes.update_order, **values))}

    @_mutation
    def orderCancel(self, orderId: str, **options: Json) -> Record:
        order = self.visit.call(writes.cancel_order, id=_read_gid(orderId, "Order")[1])
        method = options.get("refundMethod") or {}
        asked = options.get("refund") or method.get("originalPaymentMethodsRefund")
        paid = order["financial_status"] not in (*writes.NEVER_PAID, "refunded")
        if asked and paid and Decimal(left := shapes.net(order)) > 0:
            self.visit.call(writes.create_refund, order_id=order["id"], amount=left)
        return {"job": {"id": shapes.gid("Job", order["id"]), "done": True}}

    @_mutation
    def refundCreate(self, input: Record) -> Record:
        id = _read_gid(input["orderId"], "Order")[1]
        made = nodes.refund(self.visit, refunds.refund(self.visit, id, Given(input)))
        return {"refund": made, "order": made["order"]}

    @_mutation
    def tagsAdd(self, id: str, tags: list[str]) -> Record:
        return self._retag(id, tags, lambda held, given: held + given)

    @_mutation
    def tagsRemove(self, id: str, tags: list[str]) -> Record:
        return self._retag(id, tags, lambda held, given: [t for t in held if t not in given])

    def _found(self, tools: tuple[Tool, Tool], query: str | None) -> list[Record]:
        return self.visit.every(tools[bool(query)], query=query or None)

    def _saved(self, id: str | None, input: Record) -> Record:
        as_rest = {name.replace("Name", "_name"): value for name, value in input.items()}
        saved = customers.save(self.visit, id, Given(as_rest))
        return {"customer": nodes.customer(self.visit, saved)}

    def _retag(
        self, id: str, tags: list[str], combine: Callable[[list[str], list[str]], list[str]]
    ) -> Record:
        kind, own = _read_gid(id, "Order", "Customer")
        tool = writes.update_order if kind == "Order" else writes.update_customer
        held = self.visit.copy.need(tool.table, own)["tags"]
        new = combine(held, Given({"tags": tags}).commas("tags"))
        return {"node": _NODES[kind][1](self.visit, self.visit.call(tool, id=own, tags=new))}


def _read_gid(id: str, *kinds: str) -> tuple[str, str]:
    found = re.fullmatch(r"gid://shopify/(\w+)/(.+)", id)
    if not found or found[1] not in kinds:
        forms = listed((shapes.gid(kind, "ID") for kind in kinds), "or")
        raise malformed(f"Invalid global id {id[:80]!r}.", f"Write it as {forms}.")
    return found[1], found[2]
