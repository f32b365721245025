"""Has a worker drain many scripted tasks in three workspaces, and sees that nothing piles up."""

import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from functools import partial

import psutil

from answerkey.loops import private
from jobs import items, projects
from jobs.authoring import writing
from jobs.authoring.orders import NewTest
from jobs.batches import batches
from jobs.batches.batching import BatchPlan
from jobs.loops import drives, loops
from jobs.loops.drives import NewDrive
from jobs.projects import NewProject, ProjectView
from jobs.settings import settings
from kernel import scenario
from kernel.report import Progress
from kernel.scenario import Scenario
from kernel.transcript import MOST_EVENTS
from store import database
from store.models import Run, Workspace

WORKSPACES = 3
WAVES = 10
_STALL_SECONDS = 120


@dataclass(frozen=True)
class Sample:
    """Of the web server, the worker and all that they started, while no run is going."""

    memory_mb: int
    open_files: int
    threads: int
    processes: int


# Pools of threads, connections and sandboxes fill up as they are used, and then stay.
MOST_GROWTH = Sample(memory_mb=60, open_files=30, threads=10, processes=1)


@dataclass(frozen=True)
class Soaked:
    tasks: int
    seconds: float
    verdicts: dict[str, int]
    most_events: int
    samples: list[Sample]
    """After each wave."""
    faults: list[str]
    transcripts: dict[str, object]
    """If there is a fault, one from each workspace."""


def soak(scenarios: Sequence[Scenario], tasks: int, tell: Callable[[str], None]) -> Soaked:
    played = [each for each in scenarios if each.terminal == "Completed" and each.verdict == "PASS"]
    played = [each for each in played if each.mcp == "http"]
    with private.workspace(_settings(played)) as client:
        client.workspace()  # it answers once the database is ready
        database.connect(settings().database_url)
        tested = [_workspace(number, played) for number in range(WORKSPACES)]
        began, samples, waves = time.monotonic(), [], min(WAVES, tasks)
        for wave in range(waves):
            numbers = range(wave * tasks // waves, (wave + 1) * tasks // waves)
            _drain([_start(*tested[n % WORKSPACES], n // WORKSPACES) for n in numbers])
            samples.append(_sample())
            tell(f"{numbers.stop} of {tasks} drained")
        return _judge(tasks, time.monotonic() - began, samples)


def grown(first: Sample, later: Sequence[Sample]) -> list[str]:
    faults = []
    for name in (field.name for field in fields(Sample)):
        was, most = getattr(first, name), max(getattr(each, name) for each in later)
        if most - was > getattr(MOST_GROWTH, name):
            faults.append(f"{name} grew from {was} to {most}.")
    return faults


def _settings(played: Sequence[Scenario]) -> str:
    program = scenario.shipped_agent("scripted", *(each.file for each in played))
    return f"""
        [agents.scripted]
        command = {json.dumps(program.command, ensure_ascii=False)}
        env.PYTHONPATH = {json.dumps(program.environment["PYTHONPATH"], ensure_ascii=False)}
        policy = [{{id = "apps", kind = "app", allow = true}}]
        prompts = 2
    """


def _workspace(number: int, played: Sequence[Scenario]) -> tuple[ProjectView, list[str]]:
    workspace = Workspace.create(name=f"Soak {number + 1}").id
    project = projects.create(workspace, NewProject(name="Soak", scenario="demo"))
    jobs = [writing.submit(project, [NewTest(text=str(each.prompt))]).id for each in played]
    _await(lambda: all(items.find(project, job).status == "done" for job in jobs))
    return project, [str(items.find(project, job).items[0].test_id) for job in jobs]


def _start(project: ProjectView, tests: list[str], turn: int) -> BatchPlan:
    return drives.start(project, NewDrive(agent="scripted", tests=[tests[turn % len(tests)]]))


def _drain(started: list[BatchPlan]) -> None:
    for batch in started:
        if not _await(partial(_is_done, batch)):
            return


def _is_done(batch: BatchPlan) -> bool:
    return batches.report(batch).status == "done"


def _await(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _STALL_SECONDS
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return met


def _sample() -> Sample:
    totals = Counter[str]()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            totals.update(processes=1, memory_mb=process.memory_info().rss // 2**20)
            totals.update(open_files=process.num_fds(), threads=process.num_threads())
    return Sample(**totals)


def _judge(tasks: int, seconds: float, samples: list[Sample]) -> Soaked:
    runs = list(Run.select(Run.id, Run.verdict, Run.project).order_by(Run.created))
    verdicts = Counter(str(run.verdict) for run in runs)
    events = max((len(each.events) for run in runs if (each := loops.shown(run.id))), default=0)
    faults = grown(samples[0], samples)
    if verdicts != {"PASS": tasks}:
        faults.append(f"{tasks} runs should have passed, and there are {dict(verdicts)}.")
    if events > MOST_EVENTS:
        faults.append(f"A transcript has {events} events.")
    # For each workspace, its last run that did not pass, or else its last.
    telling = {
        run.project.workspace.name: run for run in sorted(runs, key=lambda r: r.verdict != "PASS")
    }
    transcripts: dict[str, object] = {
        name: {"run": run.id, **asdict(loops.shown(run.id) or Progress())}
        for name, run in telling.items()
        if faults
    }
    return Soaked(tasks, round(seconds, 1), dict(verdicts), events, samples, faults, transcripts)
