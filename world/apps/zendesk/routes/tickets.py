"""Zendesk's routes for tickets, their comments and their tags."""

from world.apps.zendesk import reads, writes
from world.apps.zendesk.routes.shapes import V2, listing, one, shape
from world.apps.zendesk.routes.ticket_edits import create, retagged, update
from world.apps.zendesk.tables import COMMENTS, TICKETS
from world.refusal import Refusal
from world.rest.given import Given
from world.rest.http import Reply, malformed, numeric
from world.rest.routes import route
from world.rest.visit import Visit
from world.values import Record

MOST_AT_ONCE = 100
_EDITS = (writes.update_ticket, writes.create_comment)


@route("GET", V2 + "/tickets[.json]", reads.list_tickets)
def list_tickets(visit: Visit) -> Record:
    return _listed(visit)


@route("GET", V2 + "/users/{id}/tickets/assigned[.json]", reads.list_tickets)
def assigned(visit: Visit, id: str) -> Record:
    return _listed(visit, assignee_id=id)


@route("GET", V2 + "/users/{id}/tickets/requested[.json]", reads.list_tickets)
def requested(visit: Visit, id: str) -> Record:
    return _listed(visit, requester_id=id)


@route("GET", V2 + "/organizations/{id}/tickets[.json]", reads.list_tickets)
def of_organization(visit: Visit, id: str) -> Record:
    return _listed(visit, organization_id=id)


@route("GET", V2 + "/tickets/show_many[.json]", reads.list_tickets)
def show_many(visit: Visit) -> Record:
    ids = set(visit.params.commas("ids"))
    return listing(visit, TICKETS, [t for t in visit.every(reads.list_tickets) if t["id"] in ids])


@route("GET", V2 + "/tickets/count[.json]", reads.list_tickets)
def count(visit: Visit) -> Record:
    value = visit.count(TICKETS, visit.every(reads.list_tickets))
    return {"count": {"value": value, "refreshed_at": visit.copy.now}}


@route("GET", V2 + "/tickets/{id}[.json]", reads.get_ticket)
def get_ticket(visit: Visit, id: str) -> Record:
    return one(visit, TICKETS, visit.call(reads.get_ticket, id=id))


@route("POST", V2 + "/tickets[.json]", writes.create_ticket, writes.create_user)
def create_ticket(visit: Visit) -> Reply:
    return Reply(_audited(visit, create(visit, visit.body.part("ticket"))), 201)


@route("PUT PATCH", V2 + "/tickets/{id}[.json]", *_EDITS)
def update_ticket(visit: Visit, id: str) -> Record:
    return _audited(visit, update(visit, id, visit.body.part("ticket")))


@route("PUT", V2 + "/tickets/update_many[.json]", *_EDITS)
def update_many(visit: Visit) -> Record:
    edits: list[tuple[str, Given]] = [(it.need("id"), it) for it in visit.body.parts("tickets")]
    edits += [(id, visit.body.part("ticket")) for id in visit.params.commas("ids")]
    if not 0 < len(edits) <= MOST_AT_ONCE:
        raise malformed(f"Give 1 to {MOST_AT_ONCE} tickets, as ids or as a list.")
    return _job(visit, [update(visit, id, given)["id"] for id, given in edits])


@route("GET", V2 + "/job_statuses/{job}[.json]")
def job_status(visit: Visit, job: str) -> Record:
    """A job is done by the time that it is answered, and its id spells out its tickets."""
    try:
        ids = bytes.fromhex(job).decode().split(",")
    except ValueError:
        ids = [""]
    if not all(visit.copy.last_seen(TICKETS.name, id) for id in ids):
        raise Refusal("not_found", "There is no such job.", "Use the id that update_many gave.")
    return _job(visit, ids)


@route("DELETE", V2 + "/tickets/{id}[.json]", writes.delete_ticket)
def delete_ticket(visit: Visit, id: str) -> Reply:
    visit.call(writes.delete_ticket, id=id)
    return Reply(status=204)


@route("GET", V2 + "/tickets/{id}/comments[.json]", reads.list_comments)
def comments(visit: Visit, id: str) -> Record:
    visit.params.skip("include_inline_images")
    return listing(visit, COMMENTS, visit.every(reads.list_comments, ticket_id=id))


@route("GET", V2 + "/tickets/{id}/tags[.json]", reads.get_ticket)
def tags(visit: Visit, id: str) -> Record:
    return {"tags": visit.call(reads.get_ticket, id=id)["tags"]}


@route("POST PUT DELETE", V2 + "/tickets/{id}/tags[.json]", writes.update_ticket)
def change_tags(visit: Visit, id: str) -> Record:
    """POST sets them, PUT adds to them, and DELETE takes from them."""
    given = visit.body.commas("tags") + visit.params.commas("tags")
    held = visit.copy.need(TICKETS.name, id)["tags"]
    new = {"POST": given, "PUT": retagged(held, given, []), "DELETE": retagged(held, [], given)}
    return {"tags": visit.call(writes.update_ticket, id=id, tags=new[visit.request.method])["tags"]}


def _listed(visit: Visit, **filters: str) -> Record:
    return listing(visit, TICKETS, visit.every(reads.list_tickets, **filters))


def _audited(visit: Visit, ticket: Record) -> Record:
    steps = zip(visit.steps, visit.results.values(), strict=True)
    said = [result for step, result in steps if step.tool == writes.create_comment.name]
    events = [shape(visit, COMMENTS, comment) for comment in said]
    audit = {"ticket_id": numeric(ticket["id"]), "created_at": visit.copy.now, "events": events}
    return one(visit, TICKETS, ticket) | {"audit": audit}


def _job(visit: Visit, ids: list[str]) -> Record:
    job = ",".join(ids).encode().hex()
    done = {"action": "update", "status": "Updated", "success": True}
    status = {
        "id": job,
        "url": f"{visit.request.base}{V2}/job_statuses/{job}.json",
        "status": "completed",
        "total": len(ids),
        "progress": len(ids),
        "results": [{"id": numeric(id), **done} for id in ids],
    }
    return {"job_status": status}
