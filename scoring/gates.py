"""Decides whether a batch may turn a build green."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from scoring.statistics import Tally, pass_rate
from world.values import counted, listed

Share = Annotated[float, Field(ge=0, le=1)]

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Standing:
    """How one test did."""

    id: str
    request: str
    passed: Annotated[int, Field(ge=0)]
    measured: Annotated[int, Field(ge=0)]

    @property
    def tally(self) -> Tally:
        return Tally(self.passed, self.measured)


@dataclass(frozen=True)
class Baseline:
    """A file kept in git: what an accepted version scored, and how far the next may fall."""

    format: Literal[1]
    agent: str
    tolerance: Share
    tests: Annotated[tuple[Standing, ...], Field(min_length=1)]


@dataclass(frozen=True)
class Gate:
    green: bool
    reasons: tuple[str, ...]
    """Why it is red."""


def judge(
    standings: Sequence[Standing], planned: int, least: float | None, baseline: Baseline | None
) -> Gate:
    measured = sum(standing.measured for standing in standings)
    rate = pass_rate([standing.tally for standing in standings])
    reasons = []
    if measured < planned or not measured:
        reasons.append(f"Only {measured} of {counted(planned, 'run')} measured anything.")
    if least is not None and rate is not None and rate < least - _ROUNDING:
        reasons.append(f"The pass rate, {rate:.1%}, is below {least:.1%}.")
    if baseline:
        reasons += _against(baseline, standings)
    return Gate(not reasons, tuple(reasons))


def _against(baseline: Baseline, standings: Sequence[Standing]) -> list[str]:
    """On the baseline's own tests, known by their ids, or else by their requests."""
    ran = {each.request: each for each in standings} | {each.id: each for each in standings}
    found = [ran.get(test.id) or ran.get(test.request) for test in baseline.tests]
    if missing := [test.id for test, now in zip(baseline.tests, found, strict=True) if not now]:
        return [f"{len(missing)} of the baseline's tests did not run: {listed(missing[:10])}."]
    before = pass_rate([test.tally for test in baseline.tests])
    after = pass_rate([now.tally for now in found if now])
    if before is None:
        return ["The baseline measured nothing. Write a new one."]
    if after is None or after >= before - baseline.tolerance - _ROUNDING:
        return []
    return [
        f"On the baseline's tests the pass rate is {after:.1%}. {baseline.agent} had {before:.1%}, "
        f"and the tolerance is {baseline.tolerance:.1%}."
    ]
