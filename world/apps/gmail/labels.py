"""Gmail's label ids, to and from the fields of a message."""

from collections.abc import Iterable

from world.apps.gmail.tables import LABELS, MESSAGES
from world.copy import Copy
from world.refusal import Refusal
from world.values import Record, fold, listed

FLAGS = {"UNREAD": "unread", "STARRED": "starred", "IMPORTANT": "important"}
FOLDERS = {"INBOX": "inbox", "SPAM": "spam"}
SYSTEM = (*FOLDERS, "SENT", "DRAFT", "TRASH", *FLAGS)


def is_mine(copy: Copy, message: Record) -> bool:
    return bool(message["folder"] == "sent" or message["sender"] == copy.snapshot.my_address)


def label_ids(copy: Copy, message: Record) -> list[str]:
    """A message's `labelIds`."""
    folders = FOLDERS | {"TRASH": "trash"}
    ids = [id for id, folder in folders.items() if message["folder"] == folder]
    ids += ["SENT"] * is_mine(copy, message) + [id for id, flag in FLAGS.items() if message[flag]]
    return ids + [label["id"] for label in copy.rows(LABELS.name, name=message["labels"])]


def label_of(copy: Copy, given: str) -> Record:
    """One of the user's labels, by its id or its name."""
    if label := copy.get(LABELS.name, given) or next(
        iter(copy.rows(LABELS.name, name=given)), None
    ):
        return label
    names = [each["name"] for each in copy.rows(LABELS.name)[:20]]
    fix = f"Use {listed(names, 'or')}, or create it first." if names else "Create it first."
    raise Refusal("invalid_label", f"There is no label {given!r} of your own.", fix)


def relabelled(copy: Copy, message: Record, add: Iterable[str], remove: Iterable[str]) -> Record:
    """The fields that adding and removing these labels sets."""
    values: Record = {name: message[name] for name in ("folder", "labels")}
    for given, wanted in [(each, False) for each in remove] + [(each, True) for each in add]:
        system = given.upper()
        if system in FLAGS:
            values[FLAGS[system]] = wanted
        elif system in FOLDERS and wanted:
            values["folder"] = FOLDERS[system]
        elif values["folder"] == FOLDERS.get(system):
            values["folder"] = "sent" if is_mine(copy, message) else "archive"
        elif system in ("SENT", "DRAFT"):
            what = f"Gmail alone gives and takes the label {system}."
            raise Refusal("invalid_label", what, "Leave it out.")
        elif system not in SYSTEM:
            name = label_of(copy, given)["name"]
            others = [each for each in values["labels"] if fold(each) != fold(name)]
            values["labels"] = others + [name] * wanted
    return values


def as_shown(copy: Copy, message: Record) -> Record:
    """A message that was trashed shows that as its folder."""
    return message if copy.get(MESSAGES.name, message["id"]) else message | {"folder": "trash"}
