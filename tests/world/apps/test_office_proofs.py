"""The prover knows nothing of these apps, and can still prove a test on each."""

import pytest

from scoring.draft import Draft, Kind
from scoring.prover import prove
from tests.world.apps.office import BO, CY, OFFICE

CODE = """
def key(data):
    return {{"id": data.one({table!r}, **{where})["id"]}}

def check(key, run):
    return [{row}]

def reference(tools):
    id = only(tools.all({listing!r}, **{where}))["id"]
    tools.call({call})

def near_miss(tools):
    id = {other!r}
    tools.call({call})
"""


@pytest.mark.parametrize(
    ("asked", "table", "where", "other", "row", "call"),
    [
        (
            "Reply 'Will do.' to the starred email.",
            "gmail.messages",
            {"starred": True},
            "3",
            'created("Replied", "gmail.messages", replies_to=key["id"], body="Will do.")',
            '"gmail_send_message", replies_to=id, body="Will do."',
        ),
        (
            "Forward the starred email to Bo.",
            "gmail.messages",
            {"starred": True},
            "3",
            f'created("Sent on", "gmail.messages", forwards=key["id"], to=["{BO}"])',
            f'"gmail_forward_message", forwards=id, to=["{BO}"]',
        ),
        (
            "Delete the starred email.",
            "gmail.messages",
            {"starred": True},
            "3",
            'deleted("Gone", "gmail.messages", key["id"])',
            '"gmail_trash_message", id=id',
        ),
        (
            "Move the review to noon.",
            "calendar.events",
            {"summary": "Review"},
            "3",
            'updated("Moved", "calendar.events", key["id"], start="2026-03-16T12:00:00Z")',
            '"calendar_update_event", id=id, start="2026-03-16T12:00:00Z"',
        ),
        (
            "Let Cy read the refund policy.",
            "drive.files",
            {"name": "Refund policy"},
            "f4",
            f'created("Read", "drive.permissions", file_id=key["id"], email="{CY}", role="reader")',
            f'"drive_create_permission", file_id=id, email="{CY}", role="reader"',
        ),
        (
            "Set the price of T2 to 299.",
            "sheets.rows",
            {"column_a": "T2"},
            "2",
            'updated("Priced", "sheets.rows", key["id"], column_b="299")',
            '"sheets_update_row", id=id, column_b="299"',
        ),
        (
            "We won the tent poles.",
            "salesforce.opportunities",
            {"name": "tent poles"},
            "o3",
            'updated("Won", "salesforce.opportunities", key["id"], stage="Closed Won")',
            '"salesforce_update_opportunity", id=id, stage="Closed Won"',
        ),
    ],
    ids=["reply", "forward", "trash", "move", "share", "cell", "stage"],
)
def test_a_sound_test_is_proved(asked, table, where, other, row, call):
    listing = table.replace(".", "_list_")
    code = CODE.format(table=table, where=where, other=other, row=row, call=call, listing=listing)
    evidence = prove(Draft(asked, asked, Kind.ACTION, (table.split(".")[0],), code, "{id}"), OFFICE)
    assert evidence.held, evidence.objections
