"""Scores a release's run, and keeps what the loop log and the findings need of it."""

from jobs.authoring.versions import Pinned
from jobs.hubs import findings, probes, readings
from jobs.runs.running import Ending
from scoring.draft import Kind
from scoring.probe.sheet import ProbeGrader
from scoring.sheet import Sheet
from store.models import Run


def grader(run: Run, pinned: Pinned) -> ProbeGrader:
    handles = [row.handle for row in readings.logged(run)]
    return ProbeGrader(probes.held_by(pinned), run.label, handles)


def conclude(run: Run, pinned: Pinned, ending: Ending, sheet: Sheet) -> None:
    """A probe that is graded by a later sheet is of that sheet's release."""
    rows = readings.logged(run)
    if pinned.draft.kind is Kind.PROBE:
        run.release = probes.release_of(run.project_id, pinned).id
        advice = readings.report_in(ending).get("one_thing_to_fix")
        findings.file(run, probes.held_by(pinned), sheet, rows, advice)
    Run.update(
        release=run.release,
        handle=next((row.handle for row in reversed(rows) if row.handle), None),
        documents=sum(len(ids) for row in rows for ids in row.call.served.values()),
    ).where(Run.id == run.id).execute()
