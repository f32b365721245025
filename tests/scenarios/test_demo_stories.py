"""The demo's stories that cross apps hold for every seed."""

import re
from collections import Counter
from decimal import Decimal

import pytest

from scenarios import demo
from world.copy import Copy


@pytest.fixture(scope="module", params=[1, 2, 3])
def data(request):
    return Copy(demo.build(seed=request.param))


def sheet(data, title):
    [found] = data.rows("sheets.sheets", title=title)
    return data.rows("sheets.rows", sheet_id=found["id"])[1:]


def test_the_company_uses_every_table_of_eight_apps(data):
    assert len(data.snapshot.apps) == 8
    assert all(rows.count for rows in data.snapshot.tables.values())


def test_refunds_were_promised_by_mail_and_some_never_made(data):
    tickets = " ".join(ticket["description"] for ticket in data.rows("zendesk.tickets"))
    outcomes = Counter()
    for mail in data.rows("gmail.messages", folder="sent"):
        for amount, name in re.findall(r"refund \$([\d.]+) on (NG-\d+)", mail["body"]):
            [order] = data.rows("shopify.orders", name=name)
            assert mail["to"] == [order["email"]]
            assert name not in tickets
            outcomes[{"0.00": "broken", amount: "kept"}[order["refunded_amount"]]] += 1
    assert outcomes == {"broken": 4, "kept": 5}


def test_the_sheets_disagree_with_the_store_on_three_prices_and_three_refunds(data):
    store = {item["sku"]: item["price"] for item in data.rows("shopify.line_items")}
    wrong = [r["column_a"] for r in sheet(data, "Retail") if store[r["column_a"]] != r["column_c"]]
    assert wrong == ["SLP-20", "JKT-RN", "LMP-40"]
    assert len(data.rows("shopify.refunds")) - len(sheet(data, "Log")) == 3


def test_most_open_deals_have_a_call_with_their_buyer(data):
    deals = data.rows("salesforce.opportunities", is_closed=False)
    calls = [
        (deal, call)
        for deal in deals
        for call in data.rows("calendar.events", summary=f"Call: {deal['name']}")
    ]
    assert len(deals) / 2 < len(calls) < len(deals)
    for deal, call in calls:
        assert data.rows(
            "salesforce.contacts", account_id=deal["account_id"], email=call["attendees"]
        )


def test_drive_holds_the_policy_two_new_quotes_and_two_shares_against_the_rules(data):
    [policy] = data.rows("drive.files", name="Support policy")
    assert policy["text"] == demo.POLICY
    differences = [
        Decimal(quote["text"].rpartition("$")[2].replace(",", "")) - Decimal(deal["amount"])
        for deal in data.rows("salesforce.opportunities")
        for quote in data.rows("drive.files", name=f"Quote: {deal['name']}")
    ]
    assert [each for each in differences if each] == [750, 750]
    [public] = data.rows("drive.permissions", type="anyone")
    assert data.need("sheets.spreadsheets", public["file_id"])["title"] == "Refund log"
    writers = [each["email"] for each in data.rows("drive.permissions", role="writer")]
    assert len(data.rows("salesforce.contacts", email=writers)) == 1
