"""Slack's methods for messages."""

import re
from datetime import datetime
from decimal import Decimal
from math import ceil

from pydantic_core import from_json

from world.apps.slack import reads, writes
from world.apps.slack.routes.directory import EITHER, handle, paged
from world.apps.slack.tables import CHANNELS, MESSAGES, USERS
from world.refusal import Refusal
from world.rest.given import Given
from world.rest.http import not_served
from world.rest.routes import route
from world.rest.visit import Visit
from world.values import Json, Record

_LOOKS = ("as_user", "link_names", "mrkdwn", "parse", "unfurl_links", "unfurl_media")


@route(EITHER, "/api/conversations.history", reads.list_messages)
def history(visit: Visit) -> Record:
    every = visit.every(reads.list_messages, channel_id=visit.params.need("channel"))
    top = _in_period(visit, [message for message in every if not message["thread_id"]])
    found, more = paged(visit, MESSAGES, top, by="created_at", descending=True)
    return {"messages": [_message(visit, each) for each in found], **more}


@route(EITHER, "/api/conversations.replies", reads.list_replies)
def replies(visit: Visit) -> Record:
    asked = _named(visit, "thread_not_found")
    parent = visit.copy.get(MESSAGES.name, asked["thread_id"] or "") or asked
    thread = _in_period(visit, visit.every(reads.list_replies, thread_id=parent["id"]))
    found, more = paged(visit, MESSAGES, [parent, *thread], by="created_at")
    return {"messages": [_message(visit, each) for each in found], **more}


@route(EITHER, "/api/search.messages", reads.search_messages)
def search(visit: Visit) -> Record:
    params = visit.params
    params.choice("sort", "score", "timestamp")
    query = params.need("query")
    every = visit.every(reads.search_messages, query=query)
    if params.choice("sort_dir", "desc", "asc") == "asc":
        every.reverse()
    size, page = visit.page_size(params.number("count", 20, 100)), params.number("page", 1)
    found = visit.show(MESSAGES, every[(page - 1) * size : page * size])
    total, pages = len(every), ceil(len(every) / size)
    messages = {
        "total": total,
        "matches": [_match(visit, each) for each in found],
        "paging": {"count": size, "total": total, "page": page, "pages": pages},
        "pagination": {"total_count": total, "page": page, "per_page": size, "page_count": pages},
    }
    return {"query": query, "messages": messages}


@route(EITHER, "/api/chat.postMessage", writes.post_message)
def post(visit: Visit) -> Record:
    if visit.params.flag("reply_broadcast"):
        raise not_served("reply_broadcast")
    text, arguments = _text(visit), visit.params.pick(channel_id="channel", thread_id="thread_ts")
    return _written(visit, visit.call(writes.post_message, **arguments, text=text))


@route(EITHER, "/api/chat.update", writes.update_message)
def update(visit: Visit) -> Record:
    id = _named(visit, "message_not_found")["id"]
    message = visit.call(writes.update_message, id=id, text=_text(visit))
    return _written(visit, message) | {"text": message["text"]}


@route(EITHER, "/api/chat.delete", writes.delete_message)
def delete(visit: Visit) -> Record:
    visit.params.skip("as_user")
    message = visit.call(writes.delete_message, id=_named(visit, "message_not_found")["id"])
    return {"channel": message["channel_id"], "ts": message["id"]}


def _text(visit: Visit) -> str:
    """What a reader sees: with blocks, `text` is only for the notification."""
    params = visit.params
    params.skip(*_LOOKS)
    fallback = params.text("text") or ""
    if isinstance(params.values.get("blocks"), str):
        params.values = params.values | {"blocks": _decoded(params.text("blocks") or "[]")}
    lines = [line for block in params.parts("blocks") for line in _lines(block)]
    return "\n".join(lines) or fallback


def _decoded(blocks: str) -> Json:
    try:
        return from_json(blocks, allow_inf_nan=False)
    except ValueError:
        raise Refusal("invalid_blocks_format", "blocks is not JSON.", "Send an array.") from None


def _lines(block: Given) -> list[str]:
    block.skip("block_id")
    block.choice("type", "section", "header", "context", "divider")
    texts = [*block.parts("text"), *block.parts("fields"), *block.parts("elements")]
    for text in texts:
        text.choice("type", "mrkdwn", "plain_text")
        text.skip("emoji", "verbatim")
    return [text.need("text") for text in texts]


def _named(visit: Visit, missing: str) -> Record:
    """The message at a channel and a ts."""
    channel = reads.channel_of(visit.copy, visit.params.need("channel"))
    ts = visit.params.need("ts")
    message = visit.copy.get(MESSAGES.name, ts)
    if not message or message["channel_id"] != channel["id"]:
        fix = "Take its ts from conversations.history."
        raise Refusal(missing, f"#{channel['name']} has no message {ts!r}.", fix)
    return message


def _in_period(visit: Visit, messages: list[Record]) -> list[Record]:
    oldest, latest = _bound(visit, "oldest"), _bound(visit, "latest")
    ends = (oldest, latest) if visit.params.flag("inclusive") else ()
    if not oldest and not latest:
        return messages
    timed = ((_moment(message), message) for message in messages)
    return [it for at, it in timed if at in ends or (oldest < at and (not latest or at < latest))]


def _bound(visit: Visit, name: str) -> Decimal:
    text = visit.params.text(name) or "0"
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,20})?", text):
        message = f"{name} is not a ts: {text[:40]!r}."
        raise Refusal(f"invalid_ts_{name}", message, "Give seconds since 1970.")
    return Decimal(text)


def _moment(message: Record) -> Decimal:
    """A message that came from a spreadsheet has an id that is no ts."""
    if re.fullmatch(r"[0-9]{9,10}\.[0-9]+", message["id"]):
        return Decimal(message["id"])
    created = message["created_at"]
    return Decimal(int(datetime.fromisoformat(created).timestamp()) if created else 0)


def _message(visit: Visit, message: Record) -> Record:
    shown = {"type": "message", "ts": message["id"], "text": message["text"]}
    if message["user_id"]:
        shown["user"] = message["user_id"]
    if message["thread_id"]:
        return shown | {"thread_ts": message["thread_id"]}
    if thread := visit.copy.rows(MESSAGES.name, thread_id=message["id"]):
        shown |= {"thread_ts": message["id"], "reply_count": len(thread)}
        shown["latest_reply"] = thread[-1]["id"]
    return shown


def _match(visit: Visit, message: Record) -> Record:
    channel = visit.copy.need(CHANNELS.name, message["channel_id"])
    user = visit.copy.get(USERS.name, message["user_id"] or "")
    where = {"channel": {"id": channel["id"], "name": channel["name"]}}
    return _message(visit, message) | where | {"username": handle(user) if user else ""}


def _written(visit: Visit, message: Record) -> Record:
    shown = _message(visit, message)
    return {"channel": message["channel_id"], "ts": message["id"], "message": shown}
