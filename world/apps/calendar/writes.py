"""What an agent can change in Google Calendar."""

from datetime import datetime
from typing import Annotated

from world.apps.calendar.reads import Response
from world.apps.calendar.tables import EVENTS
from world.apps.calendar.times import is_all_day, length
from world.arguments import KEEP, Addresses, Moment, changed, differing
from world.copy import Copy
from world.refusal import Refusal
from world.tool import Verb, tool
from world.values import Record, stamp

Attendees = Annotated[Addresses, "The addresses of all who are invited, besides you."]
Busy = Annotated[bool, "False leaves its time free."]


@tool(Verb.CREATE, EVENTS)
def create_event(
    copy: Copy,
    start: Moment,
    end: Moment,
    summary: str | None = None,
    attendees: Attendees = KEEP,
    location: str | None = None,
    description: str | None = None,
    busy: Busy = KEEP,
) -> Record:
    """Create an event. It may overlap others.

    For whole days, give dates: the end is the day after the last.
    """
    values = changed(summary=summary, start=start, end=end, attendees=_guests(copy, attendees))
    values |= changed(location=location, description=description, busy=busy)
    derived = _timed(start, end) | {"organizer": copy.snapshot.my_address or None}
    return copy.create(EVENTS.name, values, derived)


@tool(Verb.UPDATE, EVENTS)
def update_event(
    copy: Copy,
    id: str,
    summary: str | None = KEEP,
    start: Moment = KEEP,
    end: Moment = KEEP,
    attendees: Attendees = KEEP,
    location: str | None = KEEP,
    description: str | None = KEEP,
    response: Response = KEEP,
    busy: Busy = KEEP,
) -> Record:
    """Change an event, or one occurrence of a series. A field that is left out stays.

    Given a start and no end, the event moves and keeps its length.
    """
    event = copy.need(EVENTS.name, id)
    values = changed(summary=summary, start=start, end=end, attendees=_guests(copy, attendees))
    values |= changed(location=location, description=description, response=response, busy=busy)
    derived: Record = {}
    if start is not KEEP or end is not KEEP:
        start = event["start"] if start is KEEP else start
        moved_end = _moved_end(event, start)
        derived = _timed(start, values.get("end", moved_end))
        # A move is one change, whether or not the agent worked out the new end itself.
        if values.get("end", moved_end) == moved_end:
            values.pop("end", None)
            derived["end"] = moved_end
    return copy.update(EVENTS.name, id, differing(event, values), derived)


@tool(Verb.DELETE, EVENTS)
def delete_event(copy: Copy, id: str) -> Record:
    """Cancel an event, or one occurrence of a series. This cannot be undone."""
    event = copy.need(EVENTS.name, id)
    copy.delete(EVENTS.name, id)
    return event


def _guests(copy: Copy, attendees: list[str] | None) -> list[str] | None:
    me = copy.snapshot.my_address
    return attendees if attendees is KEEP else [each for each in attendees or () if each != me]


def _moved_end(event: Record, start: str) -> str:
    lasts = length(event["start"], event["end"] or event["start"])
    try:
        return stamp(datetime.fromisoformat(start) + lasts)
    except OverflowError:
        raise Refusal("invalid_range", f"{start} is too late.", "Give an earlier start.") from None


def _timed(start: str, end: str) -> Record:
    if end < start:
        message = f"The event would end at {end}, before it starts at {start}."
        raise Refusal("invalid_range", message, "Give an end after the start.")
    return {"all_day": is_all_day(start, end)}
