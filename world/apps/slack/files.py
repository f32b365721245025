"""Slack's lists of channels and members, and its messages."""

from datetime import datetime

from world.apps.slack.tables import CHANNELS, MESSAGES, USERS
from world.reading.layout import Exports, Layout
from world.reading.staging import Staged
from world.values import Record


def _ts(messages: Staged, message: Record) -> str:
    """Slack's id for a message: the second that it was sent, and a count that keeps it unique."""
    sent = message.get("created_at")
    second = int(datetime.fromisoformat(sent).timestamp()) if sent else 1_000_000_000
    count = messages.count
    while messages.get(id := f"{second}.{count % 1_000_000:06}"):
        count += 1
    return id


EXPORTS = Exports(
    (
        Layout(
            CHANNELS,
            {"Channel": "name", "Archived": "is_archived"},
            tidy={"name": lambda text: text.lstrip("# ")},
        ),
        Layout(USERS, {"Real name": "name"}),
        Layout(MESSAGES, {"ts": "id", "thread_ts": "thread_id", "Message": "text"}, new_id=_ts),
    )
)
