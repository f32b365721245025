"""Grades a real run: first whether anything was measured, then what the check says of it."""

from dataclasses import dataclass
from typing import Protocol

from scoring.evidence import Attempt
from scoring.sheet import Outcome, Row, RowClass, Sheet

INTERNAL_ERROR = "internal_error"
SERVER_DOWN = "server_unavailable"
MEASURED = "The run measures the agent"


class Grading(Protocol):
    def grade(self, attempt: Attempt) -> Sheet: ...


@dataclass(frozen=True)
class Circumstances:
    connected: bool = True
    same_tools: bool = True
    timed_out: bool = False
    void: str | None = None
    """Why whoever ran the agent says that it was not the agent's doing."""
    broken: tuple[str, ...] = ()
    """The loop's invariants that did not hold. Any one fails the run."""


def score(grader: Grading, attempt: Attempt, circumstances: Circumstances) -> Sheet:
    if why := _unmeasured(attempt, circumstances):
        return Sheet.void(MEASURED, why)
    rows = (*map(_unheld, circumstances.broken), *grader.grade(attempt).rows)
    if circumstances.timed_out:
        late = Row(
            RowClass.REQUIRED,
            "The agent finishes in time",
            Outcome.MISSED,
            found="It ran out of time.",
        )
        return Sheet((late, *rows))
    return Sheet(rows)


def _unheld(invariant: str) -> Row:
    found = "This invariant of the loop did not hold."
    return Row(RowClass.REQUIRED, invariant, Outcome.MISSED, found=found)


def _unmeasured(attempt: Attempt, circumstances: Circumstances) -> str | None:
    if circumstances.void:
        return circumstances.void
    if not circumstances.connected:
        return "The run's token was never used, so the agent did not reach its apps."
    if not circumstances.same_tools:
        return "The tools are not those that the test was proved on. Recheck it, and run it again."
    for number, call in enumerate(attempt.calls, 1):
        error = call.result["error"] if call.failed else {}
        code = None if "server" in error else error.get("code")  # an outside server's is its own
        if code == INTERNAL_ERROR:
            return f"Call {number} met an error of Answerkey's own."
        if code == SERVER_DOWN:
            return f"{error['message']} Call {number} got no answer."
    return None
