"""What the rows of a release's run say: each call's step and documents, and each step's cost."""

import re
from collections import Counter
from dataclasses import dataclass

from jobs.authoring import versions
from jobs.hubs import probes, releases
from jobs.hubs.releases import ReleaseView
from jobs.packing import unpack
from jobs.refusals import NotFound
from jobs.runs.running import Ending
from scoring import answers
from scoring.probe import record
from scoring.probe.prompt import REPORT_FORMAT, WRITE_PROBE
from scoring.probe.record import Logged, Served
from store import models
from store.call_log import SEAL
from store.models import CallRow, Run
from world.calls import Call
from world.values import Record


@dataclass(frozen=True)
class ReadRow:
    number: int
    tool: str
    label: str
    handle: str | None
    model: str | None
    step: int | None
    documents: list[Served]


@dataclass(frozen=True)
class ProbeStep:
    number: int
    title: str
    calls: list[int]
    tokens: int | None
    """From the agent's usage report. None is not measured."""
    retrievals: int
    """Its calls that served documents, or looked for some."""
    documents: list[Served]
    judgement: str | None
    """The agent's own. It is never scored."""


@dataclass(frozen=True)
class RunReading:
    release: ReleaseView
    arm: str | None
    handle: str | None
    model: str | None
    rows: list[ReadRow]
    sources: dict[str, int]
    """How many documents were served from each."""
    steps: list[ProbeStep]
    """A probe's."""
    could_start_work: bool | None
    one_thing_to_fix: str | None


def of_run(id: str) -> RunReading:
    run = Run.get_by_id(id)
    if not run.release:
        raise NotFound("release for the run", id)
    row = models.Release.get_by_id(run.release)
    release, ending = releases.content(row), unpack(Ending, run.ending or "{}")
    model = run.model or (ending.usage.model if ending.usage else None)
    rows = [
        ReadRow(
            each.number,
            each.call.tool,
            run.label,
            each.handle,
            model,
            None if run.arm else each.step,
            record.served(release, each.call),
        )
        for each in logged(run)
    ]
    report = {} if run.arm else report_in(ending)
    return RunReading(
        releases.view(row),
        run.arm,
        next((each.handle for each in reversed(rows) if each.handle), None),
        model,
        rows,
        dict(Counter(document.source for each in rows for document in each.documents)),
        [] if run.arm else _steps(run, rows, ending, report),
        report.get("could_start_work"),
        report.get("one_thing_to_fix"),
    )


def logged(run: Run) -> list[Logged]:
    mine = CallRow.select().where(CallRow.run == run.id, CallRow.content != SEAL)
    rows = list(mine.order_by(CallRow.number))
    release = releases.content(models.Release.get_by_id(run.release))
    calls = [unpack(Call, row.content) for row in rows]
    return record.read(release, calls, [row.handle for row in rows])


def report_in(ending: Ending) -> Record:
    try:
        return dict(answers.conform(ending.answer, REPORT_FORMAT))
    except answers.Malformed:
        return {}


def _steps(run: Run, rows: list[ReadRow], ending: Ending, report: Record) -> list[ProbeStep]:
    probe = probes.held_by(versions.pinned(run.test_id, run.version))
    tokens = ending.usage.steps if ending.usage else {}
    judgements = {each["step"]: each["judgement"] for each in report.get("steps", ())}
    steps = []
    for number, text in sorted(probe.steps.items()):
        own = [row for row in rows if row.step == number]
        first_words = re.split(r"[.:] |, (?!then)", text)[0]
        steps.append(
            ProbeStep(
                number,
                "The write probe" if number == WRITE_PROBE else first_words.replace("`", ""),
                [row.number for row in own],
                tokens.get(number),
                sum(bool(row.documents) or row.step == record.SEARCH_STEP for row in own),
                [document for row in own for document in row.documents],
                judgements.get(number),
            )
        )
    return steps
