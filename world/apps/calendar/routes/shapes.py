"""An event as Google Calendar's API shows and takes it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from world.rest.given import Given
from world.rest.google import stripped
from world.rest.http import malformed
from world.rest.visit import Visit
from world.values import Record, stamp

_TEXTS = ("summary", "location", "description")


def shown(visit: Visit, event: Record) -> Record:
    me, organizer = visit.copy.snapshot.my_address, event["organizer"]
    people = [_attendee(each, "needsAction", None) for each in event["attendees"]]
    if me and (people or event["response"] != "accepted"):
        people.append(_attendee(me, event["response"], True))
    return {
        "kind": "calendar#event",
        "id": event["id"],
        "status": "confirmed",
        "eventType": "default",
        "htmlLink": f"{visit.request.base}/calendar/v3/calendars/primary/events/{event['id']}",
        **{name: event[name] for name in _TEXTS},
        "start": _time(event, event["start"]),
        "end": _time(event, event["end"] or event["start"]),
        "organizer": organizer and {"email": organizer, "self": organizer == me or None},
        "attendees": people or None,
        "transparency": None if event["busy"] else "transparent",
        "recurringEventId": event["series_id"],
        "reminders": {"useDefault": True},
    }


def taken(visit: Visit, event: Record | None) -> Record:
    """A tool's arguments: the fields that differ, and for a PUT, null for those left out."""
    given, held = visit.body, stripped(shown(visit, event)) if event else {}
    if visit.request.method == "PUT":
        optional = (*_TEXTS, "attendees", "transparency")
        given.values = {name: None for name in optional if name in held} | given.values
    given.drop_unchanged(held | {"status": "confirmed", "reminders": {"useDefault": True}})
    values = given.pick(*_TEXTS)
    values |= {end: _moment(given.part(end)) for end in ("start", "end") if end in given}
    if event and "start" in values:  # the tool would move the end along, and Google does not
        values.setdefault("end", event["end"] or event["start"])
    if "transparency" in given:
        values["busy"] = given.choice("transparency", "opaque", "transparent") == "opaque"
    if "attendees" in given:
        values |= _invited(visit, given.parts("attendees"), event is not None)
    return values


def instant(text: str, zone: str | None = None) -> str:
    try:
        moment = datetime.fromisoformat(text)
        return stamp(moment if moment.tzinfo or not zone else moment.replace(tzinfo=ZoneInfo(zone)))
    except (ValueError, LookupError, OverflowError, OSError):
        fix = "Write it as 2026-03-13T09:30:00Z, or give a timeZone such as Europe/Paris."
        raise malformed(f"{text[:40]!r} is not a time in a known zone.", fix) from None


def _attendee(email: str, response: str, is_me: bool | None) -> Record:
    return {"email": email, "responseStatus": response, "self": is_me, "displayName": None}


def _invited(visit: Visit, people: list[Given], can_answer: bool) -> Record:
    values: Record = {"attendees": []}
    for person in people:
        person.skip("displayName", "self", "organizer")
        values["attendees"].append(email := person.need("email"))
        if email.lower() != visit.copy.snapshot.my_address:
            person.choice("responseStatus", "needsAction")
        elif (response := person.text("responseStatus")) and can_answer:
            values["response"] = response
    return values


def _time(event: Record, moment: str) -> Record:
    if event["all_day"]:
        return {"date": moment[:10], "dateTime": None, "timeZone": None}
    return {"date": None, "dateTime": moment, "timeZone": "UTC"}


def _moment(given: Given) -> str:
    zone, day = given.text("timeZone"), given.text("date")
    return instant(given.need("dateTime"), zone) if given.text("dateTime") or not day else day
