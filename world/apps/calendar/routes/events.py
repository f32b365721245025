"""Google Calendar's routes, for the one calendar that the copy holds."""

from world.apps.calendar import reads, writes
from world.apps.calendar.routes import shapes
from world.apps.calendar.tables import EVENTS
from world.apps.calendar.times import busy_periods
from world.rest.given import Given
from world.rest.google import paged
from world.rest.http import Reply, not_served
from world.rest.routes import route
from world.rest.visit import Visit
from world.values import Record

_V3 = "[/calendar/v3]"
_EVENTS = _V3 + "/calendars/{calendar}/events"
_NOTICES = ("sendUpdates", "sendNotifications")


@route("GET", _V3 + "/users/me/calendarList")
def list_calendars(visit: Visit) -> Record:
    visit.params.skip("maxResults", "minAccessRole")
    entry = _calendar(visit, "primary") | {"primary": True, "accessRole": "owner"}
    return {"kind": "calendar#calendarList", "items": [entry], "nextPageToken": None}


@route("GET", _V3 + "/calendars/{calendar}")
def get_calendar(visit: Visit, calendar: str) -> Record:
    return {"kind": "calendar#calendar", **_calendar(visit, calendar)}


@route("GET", _EVENTS, reads.list_events, reads.search_events)
def list_events(visit: Visit, calendar: str) -> Record:
    params, about = visit.params, _calendar(visit, calendar)
    params.skip("singleEvents", "timeZone")  # each occurrence is an event, and each time has a Z
    params.choice("orderBy", "startTime")
    if params.flag("showDeleted"):
        raise not_served("showDeleted")
    size = params.number("maxResults", 250, 2500)
    found, more = paged(visit, EVENTS, _during(visit, params, params.text("q")), size, by="start")
    items = [shapes.shown(visit, event) for event in found]
    head = {"kind": "calendar#events", "summary": about["summary"], "timeZone": "UTC"}
    return head | {"items": items, **more}


@route("GET", _EVENTS + "/{id}", reads.get_event)
def get_event(visit: Visit, calendar: str, id: str) -> Record:
    _calendar(visit, calendar)
    return shapes.shown(visit, visit.call(reads.get_event, id=id))


@route("POST", _EVENTS, writes.create_event)
def create_event(visit: Visit, calendar: str) -> Record:
    _open(visit, calendar)
    return shapes.shown(visit, visit.call(writes.create_event, **shapes.taken(visit, None)))


@route("PUT PATCH", _EVENTS + "/{id}", writes.update_event)
def update_event(visit: Visit, calendar: str, id: str) -> Record:
    _open(visit, calendar)
    values = shapes.taken(visit, visit.copy.need(EVENTS.name, id))
    return shapes.shown(visit, visit.call(writes.update_event, id=id, **values))


@route("DELETE", _EVENTS + "/{id}", writes.delete_event)
def delete_event(visit: Visit, calendar: str, id: str) -> Reply:
    _open(visit, calendar)
    visit.call(writes.delete_event, id=id)
    return Reply(status=204)


@route("POST", _V3 + "/freeBusy", reads.list_events)
def free_busy(visit: Visit) -> Record:
    body = visit.body
    body.skip("timeZone")
    start, end = (shapes.instant(body.need(name)) for name in ("timeMin", "timeMax"))
    ids = [item.need("id") for item in body.parts("items")]
    for id in ids:
        _calendar(visit, id)
    periods = busy_periods(visit.show(EVENTS, _during(visit, body, None)), start, end)
    busy = [{"start": first, "end": last} for first, last in periods]
    calendars = {id: {"busy": busy} for id in ids}
    return {"kind": "calendar#freeBusy", "timeMin": start, "timeMax": end, "calendars": calendars}


def _calendar(visit: Visit, id: str) -> Record:
    me = visit.copy.snapshot.my_address or "primary"
    if id.lower() not in ("primary", me):
        raise not_served(f"the calendar {id[:80]!r}", "Use primary.")
    return {"id": me, "summary": me, "timeZone": "UTC"}


def _open(visit: Visit, calendar: str) -> None:
    _calendar(visit, calendar)
    visit.params.skip(*_NOTICES)


def _during(visit: Visit, given: Given, query: str | None) -> list[Record]:
    """The events that end after `timeMin` and start before `timeMax`."""
    first, last = (t and shapes.instant(t) for t in map(given.text, ("timeMin", "timeMax")))
    tool = reads.search_events if query else reads.list_events
    found = visit.every(tool, query=query, start_max=last)
    return [e for e in found if e["start"] != last and (e["end"] or e["start"]) > (first or "")]
