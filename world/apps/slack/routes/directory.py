"""Slack's methods for channels and members."""

from collections.abc import Sequence

from world.apps.slack import reads, writes
from world.apps.slack.tables import CHANNELS, USERS
from world.lookup import my_id
from world.refusal import Refusal
from world.rest.http import not_served
from world.rest.routes import route
from world.rest.visit import Visit
from world.schema import Table
from world.values import Json, Record

EITHER = "GET POST"
TEAM = "T1000001"


@route(EITHER, "/api/auth.test", reads.get_user)
def who_am_i(visit: Visit) -> Record:
    me = my_id(visit.copy, USERS)
    name = _member(visit.call(reads.get_user, id=me))["name"] if me else "agent"
    team = {"url": f"{visit.request.base}/", "team": "Workspace", "team_id": TEAM}
    return {**team, "user": name, "user_id": me or "U0000000"}


@route(EITHER, "/api/conversations.list", reads.list_channels)
def list_channels(visit: Visit) -> Record:
    if "public_channel" not in (visit.params.commas("types") or ["public_channel"]):
        raise not_served("private channels or direct messages", "Ask for public_channel.")
    archived = False if visit.params.flag("exclude_archived") else None
    found, more = paged(visit, CHANNELS, visit.every(reads.list_channels, is_archived=archived))
    return {"channels": [_channel(each) for each in found], **more}


@route(EITHER, "/api/conversations.info", reads.get_channel)
def get_channel(visit: Visit) -> Record:
    return {"channel": _channel(visit.call(reads.get_channel, id=visit.params.need("channel")))}


@route(EITHER, "/api/conversations.join", reads.get_channel)
def join_channel(visit: Visit) -> Record:
    """The agent is in every channel from the start."""
    return {**get_channel.handler(visit), "warning": "already_in_channel"}


@route(EITHER, "/api/conversations.create", writes.create_channel)
def create_channel(visit: Visit) -> Record:
    if visit.params.flag("is_private"):
        raise not_served("private channels")
    return {"channel": _channel(visit.call(writes.create_channel, **visit.params.pick("name")))}


@route(EITHER, "/api/conversations.setTopic", writes.set_topic)
def set_topic(visit: Visit) -> Record:
    arguments = visit.params.pick("topic", id="channel")
    return {"channel": _channel(visit.call(writes.set_topic, **arguments))}


@route(EITHER, "/api/users.list", reads.list_users)
def list_users(visit: Visit) -> Record:
    found, more = paged(visit, USERS, visit.every(reads.list_users))
    return {"members": [_member(each) for each in found], **more}


@route(EITHER, "/api/users.info", reads.get_user)
def get_user(visit: Visit) -> Record:
    return {"user": _member(visit.call(reads.get_user, id=visit.params.need("user")))}


@route(EITHER, "/api/users.lookupByEmail", reads.list_users)
def find_user(visit: Visit) -> Record:
    email = visit.params.need("email")
    if found := visit.call(reads.list_users, email=email)["items"]:
        return {"user": _member(found[0])}
    raise Refusal("users_not_found", f"No member has the address {email!r}.", "List the members.")


def paged(
    visit: Visit, table: Table, records: Sequence[Record], **order: Json
) -> tuple[list[Record], Record]:
    """A page, and what the reply says of the next one."""
    visit.params.skip("team_id")
    cursor, limit = visit.params.text("cursor"), visit.params.number("limit", 100, 999)
    found, after = visit.page(table, records, cursor, limit, **order)
    return found, {"has_more": bool(after), "response_metadata": {"next_cursor": after or ""}}


def handle(user: Record) -> str:
    return str(user["email"].partition("@")[0] if user["email"] else user["name"])


def _channel(channel: Record) -> Record:
    return {
        "id": channel["id"],
        "name": channel["name"],
        "name_normalized": channel["name"],
        "is_archived": channel["is_archived"],
        "is_general": channel["name"] == "general",
        **dict.fromkeys(("is_channel", "is_member"), True),
        **dict.fromkeys(("is_private", "is_group", "is_im", "is_mpim"), False),
        "topic": {"value": channel["topic"] or ""},
        "purpose": {"value": ""},
    }


def _member(user: Record) -> Record:
    names = dict.fromkeys(("real_name", "display_name"), user["name"])
    return {
        "id": user["id"],
        "team_id": TEAM,
        "name": handle(user),
        "real_name": user["name"],
        "deleted": False,
        "is_bot": False,
        "profile": {**names, "email": user["email"], "title": user["title"] or ""},
    }
