"""Pass rates, and whether two of them differ by more than chance."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scoring.sheet import Verdict

Z = 1.959964  # 95%
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Tally:
    """The measured runs of one test."""

    passed: int = 0
    measured: int = 0

    @property
    def rate(self) -> float:
        return self.passed / self.measured


def tally(verdicts: Mapping[Verdict, int]) -> Tally:
    """Void runs count in no rate."""
    passed = sum(count for verdict, count in verdicts.items() if verdict.passed)
    return Tally(passed, passed + verdicts.get(Verdict.FAIL, 0))


def pass_rate(tallies: Sequence[Tally]) -> float | None:
    measured = sum(tally.measured for tally in tallies)
    return sum(tally.passed for tally in tallies) / measured if measured else None


def interval(tallies: Sequence[Tally]) -> tuple[float, float] | None:
    """A 95% Wilson interval. Repeats that agree count for less than new tests would."""
    rate = pass_rate(tallies)
    if rate is None:
        return None
    size = _effective_size([tally for tally in tallies if tally.measured], rate)
    centre = rate + Z**2 / (2 * size)
    margin = Z * math.sqrt(rate * (1 - rate) / size + Z**2 / (4 * size**2))
    scale = 1 + Z**2 / size
    return max(0.0, (centre - margin) / scale), min(1.0, (centre + margin) / scale)


def pass_every_time(tallies: Sequence[Tally], k: int) -> float | None:
    """pass^k: the chance that k runs of a test all pass, over tests with k measured runs."""
    chances = [
        math.comb(t.passed, k) / math.comb(t.measured, k) for t in tallies if t.measured >= k
    ]
    return sum(chances) / len(chances) if chances else None


def sign_test(better: int, worse: int) -> float:
    """The exact two-sided p-value. With one run of each test, this is McNemar's test."""
    moved = better + worse
    tail = sum(math.comb(moved, count) for count in range(min(better, worse) + 1))
    return min(1.0, float(2 * tail / 2**moved))


def _effective_size(tallies: Sequence[Tally], rate: float) -> float:
    """Between the number of tests and the number of runs, by the variance between tests."""
    tests, runs = len(tallies), sum(tally.measured for tally in tallies)
    if tests == 1 or rate in (0, 1):
        return tests
    spread = sum((tally.passed - rate * tally.measured) ** 2 for tally in tallies)
    variance = spread / runs**2 * tests / (tests - 1)
    return min(max(rate * (1 - rate) / variance, tests), runs) if variance else runs
