"""Whether one version of an agent is better than another, and the trend over its versions."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from peewee import fn

from jobs import agents
from jobs.agents import AgentName
from jobs.arms import Arm
from jobs.inputs import Input
from jobs.projects import ProjectView
from scoring import statistics
from scoring.sheet import Verdict
from scoring.statistics import Tally
from store.models import Agent, Run
from world.values import counted

Verdicts = dict[tuple[str, int, str], Counter[Verdict]]
"""By test, version and title."""


class Pair(Input):
    before: AgentName
    after: AgentName


class Movement(StrEnum):
    BROKE = "broke"
    FIXED = "fixed"
    FLAKY = "flaky"
    STILL_FAILS = "still_fails"
    STILL_PASSES = "still_passes"


@dataclass(frozen=True)
class Score:
    agent: str
    total: int
    measured: int
    passed: int
    pass_rate: float | None
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Paired:
    test: str
    version: int
    title: str
    movement: Movement
    before: Tally
    after: Tally


@dataclass(frozen=True)
class Comparison:
    """Only the test versions that both measured are compared."""

    before: Score
    after: Score
    tests: list[Paired]
    fixed: list[str]
    broke: list[str]
    flaky: list[str]
    better: int
    """How many tests passed more often than before."""
    worse: int
    left_out: int
    p_value: float | None
    significant: bool
    conclusion: str


def trend(project: ProjectView) -> list[Score]:
    """Every version that has run, oldest first, each over all of its own runs."""
    versions = list(
        Agent.select().where(Agent.project == project.id, Agent.runs > 0).order_by(Agent.id)
    )
    verdicts = _verdicts(versions)
    return [_score(agent, verdicts[agent.id]) for agent in versions]


def compare(project: ProjectView, pair: Pair) -> Comparison:
    old, new = agents.find(project, pair.before), agents.find(project, pair.after)
    verdicts = _verdicts([old, new])
    before, after = verdicts[old.id], verdicts[new.id]
    shared = [key for key in before if key in after]
    tallies = {key: (statistics.tally(before[key]), statistics.tally(after[key])) for key in shared}
    tests = [
        Paired(*key, _movement(a, b), a, b)
        for key, (a, b) in tallies.items()
        if a.measured and b.measured
    ]
    tests.sort(key=lambda test: (list(Movement).index(test.movement), test.title))
    compared = [(test.test, test.version, test.title) for test in tests]
    better = sum(test.after.rate > test.before.rate for test in tests)
    worse = sum(test.after.rate < test.before.rate for test in tests)
    p_value = statistics.sign_test(better, worse) if tests else None
    return Comparison(
        before=_score(old, {key: before[key] for key in compared}),
        after=_score(new, {key: after[key] for key in compared}),
        tests=tests,
        fixed=[test.test for test in tests if test.movement is Movement.FIXED],
        broke=[test.test for test in tests if test.movement is Movement.BROKE],
        flaky=[test.test for test in tests if test.movement is Movement.FLAKY],
        better=better,
        worse=worse,
        left_out=len(before.keys() | after.keys()) - len(tests),
        p_value=p_value,
        significant=p_value is not None and p_value < statistics.SIGNIFICANT,
        conclusion=_conclusion(pair, better, worse, p_value),
    )


def _verdicts(versions: list[Agent]) -> dict[int, Verdicts]:
    groups = Run.agent, Run.test, Run.version, Run.title, Run.verdict
    graded = Run.select(*groups, fn.COUNT(Run.id)).where(
        Run.agent.in_(versions), Run.status == "done", Run.arm.is_null() | (Run.arm == Arm.HUB)
    )
    found: dict[int, Verdicts] = {agent.id: defaultdict(Counter) for agent in versions}
    counts: Any = graded.group_by(*groups).tuples()
    for agent, test, version, title, verdict, count in counts:
        found[agent][test, version, title][Verdict(verdict)] = count
    return found


def _score(agent: Agent, verdicts: Verdicts) -> Score:
    tallies = [statistics.tally(each) for each in verdicts.values()]
    return Score(
        agent=agents.name_of(agent),
        total=sum(each.total() for each in verdicts.values()),
        measured=sum(tally.measured for tally in tallies),
        passed=sum(tally.passed for tally in tallies),
        pass_rate=statistics.pass_rate(tallies),
        interval=statistics.interval(tallies),
    )


def _movement(before: Tally, after: Tally) -> Movement:
    steady: dict[tuple[float, float], Movement] = {
        (0, 1): Movement.FIXED,
        (1, 0): Movement.BROKE,
        (0, 0): Movement.STILL_FAILS,
        (1, 1): Movement.STILL_PASSES,
    }
    return steady.get((before.rate, after.rate), Movement.FLAKY)


def _conclusion(pair: Pair, better: int, worse: int, p_value: float | None) -> str:
    if p_value is None:
        return "No test version was measured for both, so they cannot be compared."
    if not better and not worse:
        return "They did the same on every test that both ran."
    chance = "more than chance" if p_value < statistics.SIGNIFICANT else "within chance"
    p = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    return (
        f"{pair.after} did better than {pair.before} on {counted(better, 'test')}, and worse on "
        f"{worse}. That is {chance} ({p})."
    )
