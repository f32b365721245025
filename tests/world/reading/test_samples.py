from decimal import Decimal

import pytest

from tests.world.reading.adding import EMPTY, add, column, counts, fingerprint, linked, records


def test_the_support_tickets_bring_their_people_and_organizations(samples):
    done = add("zendesk/export.csv", (samples / "support/tickets.csv").read_bytes())

    assert (done.table, done.added, done.warnings) == ("zendesk.tickets", 10, ())
    assert done.made == {"zendesk.users": 8, "zendesk.organizations": 2}
    agents = [user["name"] for user in records(done, "zendesk.users") if user["role"] == "agent"]
    assert agents == ["Inês Carvalho", "Noel Fischer", "Yusuf Demir"]
    assert linked(done, "requester_id")[:2] == ["Paula Rinne", "Omar Haddad"]
    assert column(done, "created_at")[0] == "2026-03-02T09:14:00Z"


@pytest.mark.parametrize("files", [("orders", "customers"), ("customers", "orders")])
def test_the_retail_files_give_one_store_in_either_order_and_again_change_nothing(samples, files):
    def load(done):
        for name in files:
            done = add("shopify/export.csv", (samples / f"retail/{name}.csv").read_bytes(), done)
        return done

    done = load(EMPTY)

    sizes = {rows.table.short_name: rows.count for rows in done.snapshot.tables.values()}
    assert sizes == {"customers": 500, "orders": 1000, "line_items": 2978, "refunds": 102}
    assert sum(map(Decimal, column(done, "amount", "shopify.refunds"))) == Decimal("174087.69")
    assert column(done, "city", "shopify.customers").count("Denver") == 33
    assert linked(done, "customer_id", table="shopify.orders")[0] == "James Li"
    again = load(done)
    assert (fingerprint(again), counts(again), again.made) == (fingerprint(done), (0, 0, 0), {})


def test_the_office_tasks_become_an_app_of_their_own(samples):
    done = add("tasks/tasks.csv", (samples / "office/tasks.csv").read_bytes())

    table = done.snapshot.table("tasks.tasks")
    assert (table.noun, table.label, done.added) == ("task", "name", 300)
    assert [f.type for f in table.fields] == ["id", "text", "email", "choice", "date", "choice"]
    assert table.by_name["board"].choices == ("Back end", "Design", "Front end")
    assert column(done, "id")[0] == "00000149"
