"""Pass rates, and whether two of them differ by more than chance."""

import math
from collections import Counter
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


Tallies = Sequence[Tally] | Counter[Tally]
"""One for each test, or how many tests have each."""


def tally(verdicts: Mapping[Verdict, int]) -> Tally:
    """Void runs count in no rate."""
    passed = sum(count for verdict, count in verdicts.items() if verdict.passed)
    return Tally(passed, passed + verdicts.get(Verdict.FAIL, 0))


def pass_rate(tallies: Tallies) -> float | None:
    passed, measured = sums(tallies)
    return passed / measured if measured else None


def sums(tallies: Tallies) -> tuple[int, int]:
    """How many runs passed, and how many were measured."""
    alike = Counter(tallies).items()
    return sum(t.passed * tests for t, tests in alike), sum(t.measured * n for t, n in alike)


def interval(tallies: Tallies) -> tuple[float, float] | None:
    """A 95% Wilson interval. Repeats that agree count for less than new tests would."""
    alike = Counter({tally: tests for tally, tests in Counter(tallies).items() if tally.measured})
    rate = pass_rate(alike)
    if rate is None:
        return None
    size = _effective_size(alike, rate)
    centre = rate + Z**2 / (2 * size)
    margin = Z * math.sqrt(rate * (1 - rate) / size + Z**2 / (4 * size**2))
    scale = 1 + Z**2 / size
    return max(0.0, (centre - margin) / scale), min(1.0, (centre + margin) / scale)


def pass_every_time(tallies: Tallies, k: int) -> float | None:
    """pass^k: the chance that k runs of a test all pass, over tests with k measured runs."""
    alike = Counter({tally: n for tally, n in Counter(tallies).items() if tally.measured >= k})
    chances = (math.comb(t.passed, k) / math.comb(t.measured, k) * n for t, n in alike.items())
    return sum(chances) / alike.total() if alike else None


def sign_test(better: int, worse: int) -> float:
    """The exact two-sided p-value. With one run of each test, this is McNemar's test."""
    moved = better + worse
    tail = ways = 1
    for count in range(min(better, worse)):
        ways = ways * (moved - count) // (count + 1)
        tail += ways
    return min(1.0, float(2 * tail / 2**moved))


def _effective_size(alike: Counter[Tally], rate: float) -> float:
    """Between the number of tests and the number of runs, by the variance between tests."""
    tests, runs = alike.total(), sums(alike)[1]
    if tests == 1 or rate in (0, 1):
        return tests
    spread = sum((t.passed - rate * t.measured) ** 2 * count for t, count in alike.items())
    variance = spread / runs**2 * tests / (tests - 1)
    return min(max(rate * (1 - rate) / variance, tests), runs) if variance else runs
