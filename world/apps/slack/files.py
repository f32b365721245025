"""Slack's export zip, and lists of channels, members and messages."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from zipfile import ZipFile

from world.apps.slack.tables import CHANNELS, MESSAGES, USERS
from world.reading.documents import grid_of_records, json_records
from world.reading.formats import ZIP
from world.reading.grid import Grid, unreadable
from world.reading.layout import Exports, Layout
from world.reading.limits import unzip
from world.reading.staged import Staged
from world.reading.text import decode
from world.reading.upload import Upload
from world.snapshot import Snapshot
from world.values import Json, Record, counted

_TS = re.compile(r"[0-9]{9,10}\.[0-9]{6}")
_CHANNEL_LISTS = ("channels.json", "groups.json")


def _ts(messages: Staged, message: Record) -> str:
    """Slack's id for a message: the second that it was sent, and a count that keeps it unique."""
    sent = message.get("created_at")
    second = int(datetime.fromisoformat(sent).timestamp()) if sent else 1_000_000_000
    count = messages.count
    while messages.get(id := f"{second}.{count % 1_000_000:06}"):
        count += 1
    return id


def _open_export(upload: Upload, _: Snapshot) -> list[Grid] | None:
    """users.json, channels.json, and a folder for each channel with a file for each day."""
    if not upload.content.startswith(ZIP):
        return None
    archive = unzip(upload.name, upload.content)
    index = [path for path in archive.namelist() if path.rpartition("/")[2] == "channels.json"]
    if not index:
        return None
    root = min(index, key=len).removesuffix("channels.json")
    channels = [each for name in _CHANNEL_LISTS for each in _records(archive, root + name)]
    messages, left_out = _messages(
        archive, root, {str(c.get("name")): c.get("id") for c in channels}
    )
    tables = {
        USERS: [_user(user) for user in _records(archive, f"{root}users.json")],
        CHANNELS: [_channel(channel) for channel in channels],
        MESSAGES: messages,
    }
    grids = [
        grid_of_records(f"{upload.name} ({table.plural})", records, table=table.name)
        for table, records in tables.items()
        if records
    ]
    if not grids:
        raise unreadable(upload.name, "has no channels", "Export the workspace again.")
    if left_out:
        some = counted(left_out, "message")
        grids[-1].warnings.append(f"Left out, as direct or without text: {some}.")
    return grids


def _records(archive: ZipFile, path: str) -> Iterator[Record]:
    try:
        content = archive.read(path)
    except KeyError:
        return iter(())
    except RuntimeError:
        raise unreadable(path, "is locked", "Zip the export again, with no password.") from None
    return json_records(path, decode(path, content)[0])


def _inside(record: Json, outer: str, inner: str) -> Json:
    return record[outer].get(inner) if isinstance(record.get(outer), dict) else None


def _user(user: Record) -> Record:
    name = user.get("real_name") or _inside(user, "profile", "real_name") or user.get("name")
    profile = {field: _inside(user, "profile", field) for field in ("email", "title")}
    return {"id": user.get("id"), "name": name, **profile}


def _channel(channel: Record) -> Record:
    plain = {field: channel.get(field) for field in ("id", "name", "is_archived")}
    return {**plain, "topic": _inside(channel, "topic", "value")}


def _messages(archive: ZipFile, root: str, channels: Record) -> tuple[list[Record], int]:
    """The messages in the order sent, and how many were left out."""
    found, left_out = list[Record](), 0
    for path in sorted(archive.namelist()):
        folder, _, day = path.removeprefix(root).partition("/")
        for message in _records(archive, path) if re.fullmatch(r"[-0-9]+\.json", day) else ():
            if (
                folder in channels
                and str(message.get("text") or "").strip()
                and _TS.fullmatch(str(message.get("ts")))
            ):
                found.append({**message, "channel": channels[folder] or folder})
            else:
                left_out += 1
    found.sort(key=lambda message: Decimal(message["ts"]))
    return list(_threaded(found)), left_out


def _threaded(messages: list[Record]) -> Iterator[Record]:
    ids: dict[tuple[str, str], str] = {}
    last = Decimal(0)
    for message in messages:
        # Slack keeps a `ts` unique only within its channel.
        last = max(Decimal(message["ts"]), last + Decimal("0.000001"))
        channel = str(message["channel"])
        yield {
            "id": str(last),
            "channel_id": channel,
            "user_id": message.get("user"),
            "text": message["text"],
            "thread_id": ids.get((channel, str(message.get("thread_ts")))),
            "created_at": message["ts"],
        }
        ids[channel, message["ts"]] = str(last)


EXPORTS = Exports(
    (
        Layout(
            CHANNELS,
            {"Channel": "name", "Archived": "is_archived"},
            tidy={"name": lambda text: text.lstrip("# ")},
        ),
        Layout(USERS, {"Real name": "name"}),
        Layout(MESSAGES, {"ts": "id", "thread_ts": "thread_id", "Message": "text"}, new_id=_ts),
    ),
    _open_export,
)
