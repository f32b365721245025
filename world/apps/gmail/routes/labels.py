"""Gmail's routes for labels."""

from world.apps.gmail import filing, reads
from world.apps.gmail.labels import SYSTEM, label_ids
from world.apps.gmail.routes.mime import ME
from world.apps.gmail.tables import LABELS, MESSAGES
from world.rest.http import Reply
from world.rest.routes import route
from world.rest.visit import Visit
from world.values import Record

_ONE = ME + "/labels/{id}"


@route("GET", ME + "/labels", reads.list_labels)
def list_labels(visit: Visit) -> Record:
    own = visit.show(LABELS, visit.every(reads.list_labels))
    return {"labels": [*map(_system, SYSTEM), *map(_own, own)]}


@route("GET", _ONE, reads.get_label, reads.search_messages)
def get_label(visit: Visit, id: str) -> Record:
    label = _system(id) if id in SYSTEM else _own(visit.call(reads.get_label, id=id))
    every = visit.every(reads.search_messages, query="", include_spam_trash=True)
    having = [message for message in every if id in label_ids(visit.copy, message)]
    unread = sum(bool(message["unread"]) for message in having)
    return label | {"messagesTotal": visit.count(MESSAGES, having), "messagesUnread": unread}


@route("POST", ME + "/labels", filing.create_label)
def create_label(visit: Visit) -> Record:
    return _own(visit.call(filing.create_label, name=_name(visit)))


@route("PUT PATCH", _ONE, filing.update_label)
def update_label(visit: Visit, id: str) -> Record:
    visit.body.skip("id", "messagesTotal", "messagesUnread")
    return _own(visit.call(filing.update_label, id=id, name=_name(visit)))


@route("DELETE", _ONE, filing.delete_label)
def delete_label(visit: Visit, id: str) -> Reply:
    visit.call(filing.delete_label, id=id)
    return Reply(status=204)


def _name(visit: Visit) -> str:
    visit.body.skip("type", "labelListVisibility", "messageListVisibility")
    return visit.body.need("name")


def _system(id: str) -> Record:
    return {"id": id, "name": id, "type": "system"}


def _own(label: Record) -> Record:
    return {"id": label["id"], "name": label["name"], "type": "user"}
