import pytest

from tests.world.small import NOW


def test_a_refund_in_two_parts_moves_the_order_to_refunded(agent):
    first = agent.do("shopify_create_refund", order_id="11", amount=19.99)
    order = agent.do("shopify_get_order", id="11")
    assert (first["amount"], first["created_at"]) == ("19.99", NOW)
    assert (order["financial_status"], order["refunded_amount"]) == ("partially_refunded", "19.99")

    second = agent.do("shopify_create_refund", order_id=11, amount="80.01", note="The rest")
    order = agent.do("shopify_get_order", id="11")
    assert (order["financial_status"], order["refunded_amount"]) == ("refunded", "100.00")
    assert agent.changed() == [
        ("shopify.refunds", first["id"], {"order_id": "11", "amount": "19.99"}),
        (
            "shopify.refunds",
            second["id"],
            {"order_id": "11", "amount": "80.01", "note": "The rest"},
        ),
    ]


def test_what_is_left_is_worked_out_exactly(agent):
    error = agent.refused("shopify_create_refund", order_id="12", amount=0.21)
    assert (error["code"], error["fix"]) == ("refund_too_large", "Refund at most 0.20.")
    agent.do("shopify_create_refund", order_id="12", amount=0.2)  # as floats, 0.3 - 0.1 < 0.2
    assert agent.do("shopify_get_order", id="12")["financial_status"] == "refunded"


@pytest.mark.parametrize(
    "amount", [0, -5, "1.005", float("nan"), "NaN", "Infinity", "1e999999", "", True, None]
)
def test_an_amount_that_is_not_money_is_refused(agent, amount):
    error = agent.refused("shopify_create_refund", order_id="11", amount=amount)
    assert error["code"] == "invalid_arguments"


@pytest.mark.parametrize(
    ("order", "code"),
    [("13", "nothing_to_refund"), ("14", "nothing_to_refund"), ("15", "unknown_payment")],
)
def test_only_money_known_to_be_paid_and_kept_is_refunded(agent, order, code):
    assert agent.refused("shopify_create_refund", order_id=order, amount=1)["code"] == code


@pytest.mark.parametrize(("given", "name"), [("A-1", "A-1"), ("#a-1", "A-1"), ("A4", "#A4")])
def test_an_orders_name_given_as_its_id_is_told_how_to_find_the_id(agent, given, name):
    hint = f"list the orders with name={name!r}"
    assert hint in agent.refused("shopify_create_refund", order_id=given, amount=1)["fix"]
    assert hint in agent.refused("shopify_list_refunds", order_id=given)["fix"]


def test_cancelling_an_unpaid_order_voids_it_once(agent):
    assert agent.do("shopify_cancel_order", id="13")["financial_status"] == "voided"
    assert agent.changed() == [("shopify.orders", "13", {"cancelled_at": NOW})]
    assert agent.ids("shopify_search_orders", query="status:cancelled") == ["13"]
    assert agent.refused("shopify_cancel_order", id="13")["code"] == "already_cancelled"


@pytest.mark.parametrize("order", ["11", "12"])
def test_an_order_that_has_shipped_cannot_be_cancelled(agent, order):
    assert agent.refused("shopify_cancel_order", id=order)["code"] == "already_fulfilled"


def test_an_update_keeps_what_is_left_out_and_empties_what_is_null(agent):
    agent.do("shopify_update_customer", id="1", city=None, tags=["vip", " new", "new"])
    agent.do("shopify_update_order", id="11", note="Call first")
    assert agent.changed() == [
        ("shopify.customers", "1", {"city": None, "tags": ["vip", "new"]}),
        ("shopify.orders", "11", {"note": "Call first"}),
    ]


def test_a_customer_needs_an_identity_and_an_email_of_their_own(agent):
    assert agent.refused("shopify_create_customer", city="Reno")["code"] == "customer_unidentified"
    assert (
        agent.refused("shopify_create_customer", email="BO@example.com")["code"] == "already_taken"
    )
    assert agent.refused("shopify_create_customer", email="bo")["code"] == "invalid_arguments"
    assert (
        agent.refused("shopify_update_customer", id="1", email="bo@example.com")["code"]
        == "already_taken"
    )
    agent.do("shopify_update_customer", id="2", email="bo@example.com")
    assert agent.do("shopify_create_customer", name="Cy")["created_at"] == NOW
    assert agent.changed() == [("shopify.customers", "3", {"name": "Cy"})]


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({"customer_id": "1", "financial_status": "paid"}, ["11"]),
        ({"name": "a-1"}, ["11"]),
        ({"created_at_max": "2026-03-02"}, ["11", "12"]),
        ({"created_at_min": "2026-03-03"}, ["13"]),
        ({"created_at_min": "2026-03-02T19:00:00-05:00"}, ["13"]),
    ],
)
def test_orders_are_listed_by_filters(agent, filters, ids):
    assert agent.ids("shopify_list_orders", **filters) == ids


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("total_price:>99.5", ["11", "14"]),
        ("total_price:>=99.5 AND -financial_status:refunded", ["11", "13"]),
        ("financial_status:paid OR financial_status:pending customer_id:2", ["13"]),
        ("financial_status:paid OR (financial_status:pending customer_id:2)", ["11", "13"]),
        ("NOT (fulfillment_status:unshipped OR sku:t1)", ["12"]),
        ("created_at:>'2026-03-02'", ["13"]),
        ("created_at:2026-03-02", ["12"]),
        ("name:A-1", ["11"]),
        ("name:A-1*", ["11", "12"]),
        ("ines tent", ["11"]),
        ("O'Neil", ["13", "15"]),
    ],
)
def test_orders_are_searched_in_shopifys_syntax(agent, query, ids):
    assert agent.ids("shopify_search_orders", query=query) == ids


def test_customers_are_found_without_their_accents(agent):
    assert agent.ids("shopify_list_customers", name="ines prado", tags="VIP") == ["1"]
    assert agent.ids("shopify_search_customers", query="ines email:*") == ["1"]
    assert agent.ids("shopify_search_customers", query="tag:none") == ["2"]
