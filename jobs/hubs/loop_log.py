"""The loop log: a row for each run of a release, and what each arm completed for its tokens."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from jobs.hubs import releases
from jobs.hubs.arms import Arm
from jobs.hubs.releases import ReleaseView
from jobs.packing import unpack
from jobs.projects import ProjectView
from jobs.runs import runs
from jobs.runs.running import ReportedUsage
from jobs.runs.runs import RunSummary
from scoring.sheet import Outcome, Sheet, Verdict
from store.models import Release, Run

MOST_RUNS = 5000
_NO_TOOL_ROWS = 2  # the delivery and the answer


@dataclass(frozen=True)
class Entry:
    """None is not measured."""

    id: str
    label: str
    title: str
    agent: str
    server: str
    release: str
    change: str
    arm: str
    """probe, hub or full-corpus."""
    matched: int | None
    rows: int | None
    """Those of its sheet that could be judged."""
    calls: int | None
    documents: int | None
    tokens: int | None
    seconds: float | None
    status: str
    verdict: Verdict | None


@dataclass(frozen=True)
class Standing:
    """One arm of one agent on one release, over the tasks that both of its arms measured."""

    release: ReleaseView
    agent: str
    arm: Arm
    total: int
    measured: int
    completed: int
    completion_rate: float | None
    calls: int
    documents: int
    tokens: int | None
    """None unless every measured run reported its own."""
    per_thousand_tokens: float | None
    """Tasks completed."""


@dataclass(frozen=True)
class LoopLog:
    arms: list[Standing]
    entries: list[Entry]
    """Oldest first."""
    counted: list[str]
    """How the agents say that they counted their tokens."""


def of(project: ProjectView) -> LoopLog:
    known = Release.select().where(Release.project == project.id).order_by(Release.created)
    views = {row.id: releases.view(row) for row in known}
    mine = runs.selection().where(Run.project == project.id, Run.release.is_null(False))
    rows = list(mine.select_extend(Run.sheet).order_by(-Run.created).limit(MOST_RUNS))[::-1]
    groups: dict[tuple[str, str], list[tuple[RunSummary, Entry]]] = defaultdict(list)
    entries = []
    for row in rows:
        run = runs.summary(row)
        entries.append(_entry(row, run, views[row.release]))
        if row.arm:
            groups[row.release, run.agent].append((run, entries[-1]))
    order = sorted(groups, key=lambda key: list(views).index(key[0]))
    arms = [each for key in order for each in _standings(views[key[0]], groups[key])]
    told = (unpack(ReportedUsage, row.usage).counted for row in rows if row.usage)
    return LoopLog(arms, entries, list(dict.fromkeys(filter(None, told))))


def _entry(row: Run, run: RunSummary, release: ReleaseView) -> Entry:
    measured = run.verdict not in (None, Verdict.VOID)
    sheet = unpack(Sheet, str(row.sheet)).rows if measured else ()
    judged = [each for each in sheet if each.outcome not in (Outcome.NOT_RUN, Outcome.NOT_ARMED)]
    calls = run.call_count - _NO_TOOL_ROWS * (row.arm == Arm.FULL_CORPUS)
    return Entry(
        **{name: getattr(run, name) for name in ("id", "label", "title", "agent", "status")},
        server=release.server,
        release=release.version,
        change=release.change,
        arm=row.arm or "probe",
        matched=sum(not each.broken for each in judged) if measured else None,
        rows=len(judged) if measured else None,
        calls=None if run.status == "running" else calls,
        documents=row.documents,
        tokens=run.tokens,
        seconds=run.seconds,
        verdict=run.verdict,
    )


def _standings(release: ReleaseView, made: Sequence[tuple[RunSummary, Entry]]) -> list[Standing]:
    ran = [arm for arm in Arm if any(entry.arm == arm for _, entry in made)]
    measured = [(run.test, entry) for run, entry in made if entry.rows is not None]
    tasks = [{test for test, entry in measured if entry.arm == arm} for arm in ran]
    shared = set.intersection(*(filter(None, tasks) if any(tasks) else tasks))
    standings = []
    for arm in ran:
        own = [entry for test, entry in measured if entry.arm == arm and test in shared]
        completed = sum(bool(entry.verdict and entry.verdict.passed) for entry in own)
        reported = [entry.tokens for entry in own if entry.tokens is not None]
        tokens = sum(reported) if own and len(reported) == len(own) else None
        standings.append(
            Standing(
                release,
                made[0][0].agent,
                arm,
                total=sum(entry.arm == arm for _, entry in made),
                measured=len(own),
                completed=completed,
                completion_rate=completed / len(own) if own else None,
                calls=sum(entry.calls or 0 for entry in own),
                documents=sum(entry.documents or 0 for entry in own),
                tokens=tokens,
                per_thousand_tokens=1000 * completed / tokens if tokens else None,
            )
        )
    return standings
