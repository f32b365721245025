"""Reads changes of time: push back, lengthen, move to another day, and the first free slot."""

from dataclasses import replace
from datetime import date

from world.schema import Type
from writers.builtin.language.dates import Period
from writers.builtin.language.parsing import Node
from writers.builtin.language.times import DAY, DAY_ENDS, DAY_STARTS, spelt_length
from writers.builtin.meaning.commands import on_object, target, updating, wanted_fields
from writers.builtin.meaning.context import Context, Misread, Option
from writers.builtin.meaning.group import Group
from writers.builtin.meaning.quantities import DATED, date_field
from writers.builtin.meaning.timing import schedule_of
from writers.builtin.plan import During, Moved, Plain, Selection, Setting, Slot, Step

_LATER = {"back", "out", "off", "later", "delay", "postpone", "defer"}
_EARLIER = {"earlier", "sooner", "up"}
_LONGER = {"longer", "extend", "lengthen", "prolong"}
_SHORTER = {"shorter", "shorten", "cut"}
_PLAIN_MOVES = {"move", "push", "shift", "bump", "slide", "reschedule", "nudge"}


def shift(context: Context, node: Node) -> Step:
    words = {each.token.words for each in node.all("SHIFT", "WAY")}
    length = node.one("LENGTH").meanings[0]
    if length.operator != "==":
        raise Misread()

    def use(branch: Context, group: Group) -> Step:
        table, schedule = branch.table(group.table), schedule_of(branch, group.table)
        measured = any("MEASURE" in each.senses for each in group.wanted)
        named = [] if measured else wanted_fields(branch, group)
        on, resized = target(branch, group), words & (_LONGER | _SHORTER)
        relative = node.parts[-1].kind == "WAY"  # "to an hour later"
        outright = (node.find("TO") and not relative) or (words == {"make"} and not node.find("BY"))
        if (
            schedule
            and not named
            and outright
            and (measured or resized or words <= {"make", "change"})
        ):
            return updating(branch, on, [(schedule.end, Moved(schedule.start, length.minutes))])
        if outright or (measured and not resized):
            raise Misread()
        name = named[0].name if named else date_field(branch, table)
        name = schedule.end if schedule and resized and not named else name
        kind = table.by_name[name].type
        if kind not in DATED or (kind is Type.DATE and length.minutes % DAY):
            raise Misread()
        moved = Moved(name, length.minutes * _direction(branch, node, words))
        return updating(branch, on, [(name, moved)], "changed" if resized else "moved")

    return on_object(context, node, use)


def _direction(context: Context, node: Node, words: set[str]) -> int:
    onward = words & {"forward", "forwards", "ahead"}
    sooner = words & (_EARLIER | _SHORTER) or (onward and words & {"bring", "pull"})
    later = words & (_LATER | _LONGER)
    if bool(sooner) != bool(later) and not (later and words & {"bring", "pull"}):
        return -1 if sooner else 1
    if sooner or not words & _PLAIN_MOVES:
        raise Misread("It cannot tell whether that is earlier or later. Say which.")
    span = (node.all("WAY", "BY", "LENGTH")[0].span[0], node.span[1])
    length = spelt_length(node.one("LENGTH").meanings[0].minutes)
    options = [
        Option(sign, f"{length} {way}", context.reworded(span, f"{length} {way}"))
        for sign, way in ((1, "later"), (-1, "earlier"))
    ]
    return context.choose((span, "way"), options[: 1 + bool(onward)], strict=True)


def retime(context: Context, node: Node) -> Step:
    def use(branch: Context, group: Group) -> Step:
        schedule, named = schedule_of(branch, group.table), wanted_fields(branch, group)
        if (
            not schedule
            or node.find("FREE")
            or len(node.all("WHEN")) > 1
            or len(node.all("CLOCK")) > 1
        ):
            raise Misread()
        resized = node.token.words in _LONGER | _SHORTER
        name = named[0].name if named else schedule.end if resized else schedule.start
        day = "".join(str(one_day(branch, each)) for each in node.all("WHEN"))
        hour = "".join(each.meanings[0].exact or "?" for each in node.all("CLOCK"))
        if hour == "?" or name not in (schedule.start, schedule.end):
            raise Misread("It cannot tell the new time. Give one, as in “to 3pm”.")
        new: Setting = Plain(f"{day}T{hour}:00Z") if day and hour else Moved(name, 0, day, hour)
        if not hour:
            branch.note(branch.said(node.one("WHEN").span), "At the same time of day")
        return updating(branch, target(branch, group), [(name, new)], "moved")

    return on_object(context, node, use)


def one_day(context: Context, when: Node) -> date:
    found = when.meanings[0].ahead
    if any(each.first != each.last for each in found):
        raise Misread(f"“{when.token.text}” is not one day. Give one.")
    options: list[Option[date]] = [
        Option(each.first, day, context.reworded(when.token.span, str(each)))
        for each in found
        if (day := str(each).removeprefix("on "))
    ]
    return context.choose((when.token.span, "date"), options, strict=True)


def first_free(context: Context, table: str, details: dict[str, Node], minutes: int) -> Slot:
    """`details` are the FREE words, and the WHEN and the CLOCK if there are any."""
    schedule, token = schedule_of(context, table), details["FREE"].token
    assert schedule
    period = Period(date.fromisoformat(context.snapshot.now[:10]), None)
    if when := details.get("WHEN"):
        readings = [
            Option(each, str(each), context.reworded(when.token.span, str(each)))
            for each in when.meanings[0].ahead
        ]
        period = context.choose((when.token.span, "date"), readings, strict=True)
        onwards = context.text[: when.token.span[0]].rstrip().endswith("from")
        period = replace(period, last=None) if onwards else period
    if not period.first:
        period = replace(period, first=date.fromisoformat(context.snapshot.now[:10]))
    opens, closes = DAY_STARTS, DAY_ENDS
    for operator, hour in details["CLOCK"].meanings[0].limits if "CLOCK" in details else ():
        if operator == "==":
            raise Misread("It gives both a time and a free slot. Give one.")
        opens, closes = (
            (opens, min(closes, hour)) if operator == "<" else (max(opens, hour), closes)
        )
    among = Selection(table, (During(schedule.end, Period(period.first, None)),))
    told = f"The first gap of {spelt_length(minutes)} from {opens} to {closes} (UTC), {period}"
    options = [Option(False, f"{told}, on a weekday"), Option(True, f"{told}, on any day")]
    weekends = context.choose(
        (token.span, "weekends"),
        [Option(True, told)] if period.first == period.last else options,
        strict=True,
    )
    return Slot(among, period, minutes, (opens, closes), weekends)
