"""Gmail's routes for threads."""

from world.apps.gmail import filing, reads
from world.apps.gmail.routes import messages, mime
from world.apps.gmail.routes.mime import ME
from world.apps.gmail.sending import thread
from world.apps.gmail.tables import MESSAGES
from world.rest.routes import route
from world.rest.visit import Visit
from world.values import Record

_ONE = ME + "/threads/{id}"


@route("GET", ME + "/threads", reads.search_messages)
def list_threads(visit: Visit) -> Record:
    newest = {each["thread_id"] or each["id"]: each for each in reversed(messages.matching(visit))}
    found, about = messages.newest_first(visit, list(newest.values()))
    listed = [{"id": it["thread_id"] or it["id"], "snippet": mime.snippet(it)} for it in found]
    return {"threads": listed or None, **about}


@route("GET", _ONE, reads.list_messages)
def get_thread(visit: Visit, id: str) -> Record:
    form = visit.params.choice("format", *mime.FORMATS[:3])
    found = visit.every(reads.list_messages, thread_id=id) or thread(visit.copy, id)
    shown = [mime.shown(visit, each, form) for each in visit.show(MESSAGES, found[::-1])]
    return {"id": id, "messages": shown}


@route("POST", _ONE + "/modify", filing.modify_thread)
def modify(visit: Visit, id: str) -> Record:
    visit.call(filing.modify_thread, thread_id=id, **messages.relabelling(visit))
    left = visit.copy.rows(MESSAGES.name, thread_id=id)
    return {"id": id, "messages": [mime.brief(visit, each) for each in left]}


@route("POST", _ONE + "/trash", filing.trash_message)
def trash(visit: Visit, id: str) -> Record:
    gone = [visit.call(filing.trash_message, id=each["id"]) for each in thread(visit.copy, id)]
    return {"id": id, "messages": [mime.brief(visit, each) for each in gone]}
