"""Slack's search syntax, for messages."""

from world.apps.slack.tables import CHANNELS, MESSAGES, USERS
from world.copy import Copy
from world.keywords import linked, named, time
from world.search import Syntax, Term, Test


def _is(copy: Copy, term: Term) -> Test:
    parents = {message["thread_id"] for message in copy.rows(MESSAGES.name)}
    return named({"thread": lambda it: bool(it["thread_id"]) or it["id"] in parents})(copy, term)


MESSAGE_SEARCH = Syntax(
    MESSAGES,
    lambda _, message: [message["text"]],
    {
        "in": linked("channel_id", CHANNELS),
        "from": linked("user_id", USERS),
        "before": time("created_at", "<"),
        "after": time("created_at", ">"),
        "on": time("created_at", "="),
        "is": _is,
    },
)
