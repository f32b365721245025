"""Salesforce's exports: reports, whose headers are labels, and data exports, with API names."""

from dataclasses import replace

from world.apps.salesforce.rules import next_case_number, outcome
from world.apps.salesforce.tables import CASES, TABLES, USERS
from world.reading.layout import Exports, Layout
from world.reading.staging import Staging
from world.schema import Table

_HEADERS = {
    "LastModifiedDate": "updated_at",
    "Create Date": "created_at",
    "Date/Time Opened": "created_at",
    "Opened Date": "created_at",
    "Assigned to": "owner_id",
    "Owner Full Name": "owner_id",
    "Account Name": "account_id",
    "Contact Name": "contact_id",
    "Company / Account": "company",
    "StageName": "stage",
    "Probability (%)": "probability",
    "Closed": "is_closed",
    "Won": "is_won",
    "Active": "is_active",
}


def _settle(staging: Staging) -> None:
    """Fill in what Salesforce works out, where the file leaves it out."""
    staged = staging.own
    fields = (
        replace(f, choices=tuple(sorted({r[f.name] for r in staged} - {None}))) if f.picklist else f
        for f in staged.table.fields
    )
    staged.table = replace(staged.table, fields=tuple(fields))
    if "is_closed" not in staged.table.by_name:
        return
    is_case = staged.table.name == CASES.name
    number = next_case_number(staged) if is_case else 0
    for record in list(staged):
        flags = outcome(record["status" if is_case else "stage"])
        was = staged.before.get(record["id"]) or {}
        moved = any(was.get(name) != record.get(name) for name in ("stage", "status"))
        values = {
            name: value
            for name, value in flags.items()
            if name in record
            and (record[name] is None or (moved and record[name] == was.get(name)))
        }
        if is_case and not record["case_number"]:
            values["case_number"], number = f"{number:08}", number + 1
        staged.update(record["id"], values)


def _layout(table: Table) -> Layout:
    headers = {theirs: ours for theirs, ours in _HEADERS.items() if ours in table.by_name}
    headers |= {f"{table.noun} owner": "owner_id"} if table is not USERS else {}
    return Layout(
        table,
        headers,
        tidy={"probability": lambda text: text.removesuffix("%")},
        makes={"account_id": {}, "contact_id": {}},
        shares={"contact_id": ("account_id",)},
        settle=_settle,
    )


EXPORTS = Exports(tuple(map(_layout, TABLES)))
