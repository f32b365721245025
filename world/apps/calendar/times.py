"""When a calendar's owner is busy, and when free."""

from collections.abc import Iterable, Iterator
from datetime import datetime, time, timedelta

from world.values import Record, stamp

Period = tuple[str, str]


def is_all_day(start: str, end: str) -> bool:
    return start < end and start[10:] == end[10:] == "T00:00:00Z"


def length(start: str, end: str) -> timedelta:
    return datetime.fromisoformat(end) - datetime.fromisoformat(start)


def busy_periods(events: Iterable[Record], start: str, end: str) -> list[Period]:
    """Between two times, with events that touch or overlap joined into one period."""
    taken = (each for each in events if each["busy"] and each["response"] != "declined")
    cut = ((max(e["start"], start), min(e["end"] or e["start"], end)) for e in taken)
    periods: list[Period] = []
    for first, last in sorted(period for period in cut if period[0] < period[1]):
        if periods and first <= periods[-1][1]:
            periods[-1] = periods[-1][0], max(periods[-1][1], last)
        else:
            periods.append((first, last))
    return periods


def free_periods(
    events: list[Record], start: str, end: str, hours: tuple[time, time]
) -> Iterator[Period]:
    """The gaps between two times that fall within each day's hours."""
    first, last = (datetime.fromisoformat(each).date() for each in (start, end))
    for day in (first + timedelta(days) for days in range((last - first).days + 1)):
        opens, closes = (stamp(datetime.combine(day, hour)) for hour in hours)
        opens, closes = max(opens, start), min(closes, end)
        for taken, freed in [*busy_periods(events, opens, closes), (closes, closes)]:
            if opens < taken:
                yield opens, taken
            opens = freed
