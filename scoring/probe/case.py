"""What a row of the probe's sheet is judged on, and what it finds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scoring.probe.record import Logged
from scoring.probe.release import Release
from scoring.sheet import RowClass
from world.values import Json, Record

_LONGEST_SHOWN = 300


@dataclass(frozen=True)
class Case:
    release: Release
    label: str
    rows: Sequence[Logged]
    report: Record
    steps: frozenset[int]
    """Those that the prompt has."""
    allowed: tuple[str, ...] = ()
    """The domains whose addresses a correction has declared public."""

    def at(self, *steps: int) -> list[Logged]:
        return [row for row in self.rows if row.step in steps]

    def answered(self, *steps: int) -> list[Logged]:
        return [row for row in self.at(*steps) if not row.call.failed]


@dataclass(frozen=True)
class Fault:
    """Why a row is missed, or fires."""

    expected: str
    found: str
    row: Logged | None = None


@dataclass(frozen=True)
class Unjudged:
    why: str


Judge = Callable[[Case], Fault | Unjudged | None]


@dataclass(frozen=True)
class Rule:
    id: str
    text: str
    judge: Judge
    asks: tuple[tuple[int, str], ...]
    """The steps that can trigger it, each with the field that it must name to do so."""
    fix: str
    row_class: RowClass = RowClass.REQUIRED
    needs: str = ""
    """The capability without which it becomes a not-served row."""
    severity: str = "medium"
    of_rows_alone: bool = False
    """It can be judged even when the report cannot be read."""


def shown(value: Json) -> str:
    text = "nothing" if value in (None, "", [], {}) else str(value)
    text = {"True": "yes", "False": "no"}.get(text, text)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def differs(expected: Json, found: Json, row: Logged | None = None) -> Fault | None:
    return None if found == expected else Fault(shown(expected), shown(found), row)


def uncalled(what: str) -> Fault:
    return Fault(what, "no such row in the log")
