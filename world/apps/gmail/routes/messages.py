"""Gmail's routes for messages."""

from world.apps.gmail import filing, reads, sending
from world.apps.gmail.labels import SYSTEM, label_ids, label_of
from world.apps.gmail.routes import mime
from world.apps.gmail.routes.mime import ME
from world.apps.gmail.tables import MESSAGES
from world.rest.google import paged
from world.rest.http import Reply, malformed
from world.rest.routes import route
from world.rest.visit import Visit
from world.values import Record

MOST_AT_ONCE = 1000
_ONE = ME + "/messages/{id}"


@route("GET", ME + "/profile", reads.list_messages)
def profile(visit: Visit) -> Record:
    every = visit.every(reads.list_messages)
    return {
        "emailAddress": visit.copy.snapshot.my_address,
        "messagesTotal": visit.count(MESSAGES, every),
        "threadsTotal": len({message["thread_id"] for message in every}),
    }


@route("GET", ME + "/messages", reads.search_messages)
def list_messages(visit: Visit) -> Record:
    found, about = newest_first(visit, matching(visit))
    visit.copy.served[MESSAGES.name] = []  # it gives only ids, so no email has been read
    listed = [{"id": each["id"], "threadId": each["thread_id"] or each["id"]} for each in found]
    return {"messages": listed or None, **about}


@route("GET", _ONE, reads.get_message)
def get_message(visit: Visit, id: str) -> Record:
    message = visit.call(reads.get_message, id=id)
    return mime.shown(visit, message, visit.params.choice("format", *mime.FORMATS))


@route("POST", ME + "/messages/send", sending.send_message)
def send(visit: Visit) -> Record:
    arguments = mime.read(visit.body.need("raw")) | visit.body.pick(thread_id="threadId")
    return mime.brief(visit, visit.call(sending.send_message, **arguments))


@route("POST", _ONE + "/modify", filing.modify_message)
def modify(visit: Visit, id: str) -> Record:
    return mime.brief(visit, visit.call(filing.modify_message, id=id, **relabelling(visit)))


@route("POST", ME + "/messages/batchModify", filing.modify_message)
def modify_many(visit: Visit) -> Reply:
    for id in _ids(visit):
        visit.call(filing.modify_message, id=id, **relabelling(visit))
    return Reply(status=204)


@route("POST", _ONE + "/trash", filing.trash_message)
def trash(visit: Visit, id: str) -> Record:
    return mime.brief(visit, visit.call(filing.trash_message, id=id))


@route("POST", _ONE + "/untrash", filing.untrash_message)
def untrash(visit: Visit, id: str) -> Record:
    return mime.brief(visit, visit.call(filing.untrash_message, id=id))


@route("DELETE", _ONE, filing.delete_message)
def delete(visit: Visit, id: str) -> Reply:
    visit.call(filing.delete_message, id=id)
    return Reply(status=204)


@route("POST", ME + "/messages/batchDelete", filing.delete_message)
def delete_many(visit: Visit) -> Reply:
    for id in _ids(visit):
        visit.call(filing.delete_message, id=id)
    return Reply(status=204)


def matching(visit: Visit) -> list[Record]:
    """The emails that fit the query and have every label asked for, newest first."""
    copy, params = visit.copy, visit.params
    labels = {id if id in SYSTEM else label_of(copy, id)["id"] for id in params.texts("labelIds")}
    everywhere = params.flag("includeSpamTrash") or bool(labels & {"SPAM", "TRASH"})
    query = params.text("q") or ""
    found = visit.every(reads.search_messages, query=query, include_spam_trash=everywhere)
    return [each for each in found if not labels or labels <= set(label_ids(copy, each))]


def newest_first(visit: Visit, messages: list[Record]) -> tuple[list[Record], Record]:
    size = visit.params.number("maxResults", 100, 500)
    found, more = paged(visit, MESSAGES, messages, size, by="created_at", descending=True)
    return found, more | {"resultSizeEstimate": len(messages)}


def relabelling(visit: Visit) -> Record:
    return visit.body.pick(add_label_ids="addLabelIds", remove_label_ids="removeLabelIds")


def _ids(visit: Visit) -> list[str]:
    if not 0 < len(ids := visit.body.texts("ids")) <= MOST_AT_ONCE:
        raise malformed(f"Give 1 to {MOST_AT_ONCE} ids.")
    return ids
