"""Dates and times as people and programs write them."""

import re
from datetime import UTC, datetime, timedelta, timezone

from dateutil import parser

ORDERS = ("dmy", "mdy")

_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:.*)?")
_NUMERIC = re.compile(
    r"([0-9]{1,4})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{1,2})(?![0-9])\.?[,T]?\s*(.*)"
)
_CLOCK = re.compile(
    r"([0-9]{1,2})(?:[:.]([0-9]{2})(?:[:.]([0-9]{2})(?:[.,][0-9]+)?)?)?\s*(?:([ap])\.?m\.?)?\s*"
    r"([a-z]{1,4})?\s*(?:([-+])([0-9]{1,2}):?([0-9]{2})?)?",
    re.IGNORECASE,
)
_MONTH = re.compile(r"(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE)
# Only the abbreviations that name one zone: CST, IST and BST each name several.
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def readings(text: str) -> dict[str, datetime]:
    """The moment that the text is under each order of day and month that it can be read with."""
    if len(text) > 60:
        return {}
    if _ISO.fullmatch(text):
        try:
            return _checked(dict.fromkeys(ORDERS, datetime.fromisoformat(text)))
        except ValueError:
            pass
    if written := _NUMERIC.fullmatch(text):
        first, mark, second, third, clock = written.groups()
        if len(first) == 4:
            moment = _moment(first, second, third, clock)
            return _checked(dict.fromkeys(ORDERS, moment))
        found = {"dmy": _moment(third, second, first, clock)}
        if mark != "." or not found["dmy"]:  # no country writes the month first with dots
            found["mdy"] = _moment(third, first, second, clock)
        return _checked(found)
    return _checked(dict.fromkeys(ORDERS, _in_words(text) if _MONTH.search(text) else None))


def counted_readings(text: str) -> dict[str, datetime]:
    """The same, in a field known to hold times, where a bare number counts days or seconds."""
    if re.fullmatch(r"[2-6][0-9]{4}([.,][0-9]+)?", text):
        seconds = round(float(text.replace(",", ".")) * 86400)
        return dict.fromkeys(ORDERS, _SPREADSHEET_EPOCH + timedelta(seconds=seconds))
    if re.fullmatch(r"[0-9]{9,10}(\.[0-9]+)?|1[0-9]{12}", text):
        whole = text.partition(".")[0][:10]
        return dict.fromkeys(ORDERS, datetime.fromtimestamp(int(whole), UTC))
    if compact := re.fullmatch(r"([12][0-9]{3})([0-9]{2})([0-9]{2})(T[0-9]{4,6}Z?)?", text):
        clock = re.sub(r"(?<=[0-9]{2})([0-9]{2})", r":\1", compact[4] or "")
        return readings(f"{compact[1]}-{compact[2]}-{compact[3]}{clock}")
    return readings(text)


def _checked(found: dict[str, datetime | None]) -> dict[str, datetime]:
    return {order: moment for order, moment in found.items() if moment and 1 < moment.year < 9999}


def _moment(year: str, month: str, day: str, clock: str) -> datetime | None:
    time = _CLOCK.fullmatch(clock or "0:00")
    if not time or len(year) < 2 or not (time[2] or time[4]):
        return None
    hour, minute, second, half, zone, sign, hours, minutes = time.groups("")
    if (zone and zone.upper() not in _ZONES) or (half and int(hour) > 12):
        return None
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0)) * (
        -1 if sign == "-" else 1
    )
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return datetime(
            century + int(year),
            int(month),
            int(day),
            int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour),
            int(minute or 0),
            int(second or 0),
            tzinfo=timezone(offset if sign else timedelta(hours=_ZONES.get(zone.upper(), 0))),
        )
    except ValueError:
        return None


def _in_words(text: str) -> datetime | None:
    """dateutil fills in what is missing, so a date counts only if two fillings agree."""
    text = re.sub(r"(?:GMT|UTC)(?=[-+])", " ", text)  # dateutil would read GMT+1 as GMT-1
    try:
        one, other = (
            parser.parse(text, default=datetime(year, day, day, tzinfo=UTC), tzinfos=_zone)
            for year, day in ((2000, 1), (2004, 3))
        )
        one.utcoffset()
    except (ValueError, ArithmeticError):
        return None
    return one if one == other else None


def _zone(name: str | None, seconds: int | None) -> timezone:
    if seconds is None and name and name not in _ZONES:
        raise ValueError(name)
    return timezone(
        timedelta(seconds=_ZONES.get(name or "Z", 0) * 3600 if seconds is None else seconds)
    )
