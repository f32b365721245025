"""Calendars as files: ICS, and lists of events."""

from datetime import datetime, timedelta

from world.apps.calendar.ics import open_ics
from world.apps.calendar.tables import EVENTS
from world.apps.calendar.times import is_all_day
from world.reading.layout import Exports, Layout
from world.reading.staging import Staging
from world.refusal import Refusal
from world.values import Record, counted, stamp

_MINUTES = ("duration", "minutes", "duration_minutes", "duration_min", "length")


def _settle(staging: Staging) -> None:
    events, me = staging[EVENTS.name], staging.start.my_address
    guessed = 0
    for event in list(events):
        start, end = event["start"], _end(event)
        if end is None:
            whole_day = event["all_day"] or start.endswith("T00:00:00Z")
            guessed += not whole_day
            end = _later(start, 1440 if whole_day else 60)
        if end < start:
            message = f"The event {event['summary'] or event['id']!r} ends before it starts."
            raise Refusal("invalid_file", message, "Correct its start or its end.")
        guests = [each for each in event["attendees"] if each != me]
        values = {"end": end, "all_day": is_all_day(start, end), "attendees": guests}
        events.update(event["id"], values)
    if guessed:
        staging.warnings.append(f"With no end, {counted(guessed, 'event')} got one hour.")


def _end(event: Record) -> str | None:
    minutes = [event[name] for name in _MINUTES if isinstance(event.get(name), int)]
    if not event["end"] and minutes:
        return _later(event["start"], minutes[0])
    empty_day = event["end"] == event["start"] and event["start"].endswith("T00:00:00Z")
    return None if empty_day else event["end"]


def _later(start: str, minutes: int) -> str:
    try:
        return stamp(datetime.fromisoformat(start) + timedelta(minutes=minutes))
    except OverflowError:
        message = f"No event can last {minutes} minutes from {start}."
        raise Refusal("invalid_file", message, "Correct its length.") from None


EXPORTS = Exports(
    (
        Layout(
            EVENTS,
            {
                "Event": "summary",
                "Event name": "summary",
                "Starts": "start",
                "Start date": "start",
                "Start dateTime": "start",
                "Ends": "end",
                "End date": "end",
                "End dateTime": "end",
                "All day event": "all_day",
                "Invitees": "attendees",
                "Participant email": "attendees",
            },
            joins={"start": ("Start date", "Start time"), "end": ("End date", "End time")},
            settle=_settle,
        ),
    ),
    open_ics,
)
