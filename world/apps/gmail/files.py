"""Mailboxes as files: mbox, and lists of messages."""

from world.apps.gmail.labels import FLAGS, SYSTEM
from world.apps.gmail.mbox import open_mbox
from world.apps.gmail.tables import LABELS, MESSAGES
from world.reading.layout import Exports, Layout
from world.reading.staged import Staged
from world.reading.staging import Staging
from world.values import Record


def _settle(staging: Staging) -> None:
    """Give each message its thread and folder, and make the labels that messages have."""
    messages, me = staging[MESSAGES.name], staging.start.my_address
    for message in sorted(messages, key=lambda each: each["created_at"] or ""):
        parent = messages.get(message["replies_to"] or "") or message
        values = _filed(message, staging[LABELS.name])
        values["thread_id"] = message["thread_id"] or parent["thread_id"] or parent["id"]
        mine = message["sender"] == me and me not in message["to"] + message["cc"]
        if mine and values["folder"] == "inbox":
            values["folder"] = "sent"
        messages.update(message["id"], values)


def _filed(message: Record, labels: Staged) -> Record:
    """Gmail's own labels, where a file lists them among the others, set the fields for them."""
    own = {name.upper() for name in message["labels"]}
    folders = [name for name in ("INBOX", "SPAM", "SENT", "ARCHIVED") if name in own]
    names = [name for name in message["labels"] if name.upper() not in (*SYSTEM, "ARCHIVED")]
    made = (labels.find("name", name) or [labels.add({"name": name})] for name in names)
    return {
        "labels": list(dict.fromkeys(found[0]["name"] for found in made)),
        "folder": folders[0].lower().removesuffix("d") if folders else message["folder"],
        **{flag: True for name, flag in FLAGS.items() if name in own},
    }


EXPORTS = Exports(
    (
        Layout(
            MESSAGES,
            {
                "Message ID": "id",
                "From address": "sender",
                "From email": "sender",
                "Sender email": "sender",
                "From name": "sender_name",
                "To address": "to",
                "Recipient email": "to",
                "Message": "body",
                "Sent": "created_at",
                "Sent at": "created_at",
                "Received": "created_at",
                "Date sent": "created_at",
                "Timestamp": "created_at",
                "Label ids": "labels",
            },
            spellings={"folder": {"outbox": "sent", "archived": "archive", "junk": "spam"}},
            settle=_settle,
        ),
    ),
    open_mbox,
)
