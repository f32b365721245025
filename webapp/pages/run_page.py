"""What a run's page is made of: all of it at first, and then only what is new."""

from flask import g
from pydantic import Field

from jobs import projects
from jobs.authoring import reviewing, suite
from jobs.inputs import Input
from jobs.runs import explaining, following, runs
from jobs.runs.following import Progress
from jobs.runs.runs import RunReport, RunSummary
from world.values import Record

STRETCH = 40
MOST_FOLLOWED = 200


class Seen(Input):
    """How the run stood when the page last heard of it. The page holds calls `first` to `last`."""

    status: str
    connected: bool
    calls: int
    first: int = Field(ge=1)
    last: int = Field(ge=0)


def whole(run: RunSummary, first: int | None) -> Record:
    """Unless asked, it opens at the call that went wrong, or at a live run's latest."""
    page = _findings(run)
    report: RunReport = page["report"]
    if first is None or not 1 <= first <= report.call_count:
        wanted = report.call_count if report.status == "running" else page["explanation"].call
        first = ((wanted or 1) - 1) // STRETCH * STRETCH + 1
    shown = report.calls[first - 1 : first - 1 + STRETCH]
    standing = _standing(report, following.progress(run), first, first + len(shown) - 1)
    return standing | page | {"shown": shown}


def since(run: RunSummary, seen: Seen) -> Record | None:
    """None when there is no news. Calls are added below those on show, which stay as they are."""
    progress = following.progress(run)
    last = min(seen.last + STRETCH, seen.first + MOST_FOLLOWED - 1, progress.calls)
    standing = _standing(run, progress, seen.first, last)
    if standing["seen"] == seen:
        return None
    shown = following.calls(run, seen.last + 1, last) if last > seen.last else []
    return standing | (_findings(run) if run.status == "done" else {}) | {"shown": shown}


def _findings(run: RunSummary) -> Record:
    """The run may have moved on since it was found, so its report stands in for it."""
    project = projects.find(g.workspace, run.project)
    test, report = suite.find(project, run.test), runs.report(run.id)
    review = reviewing.review(test, report.test_version)
    return {
        "project": project,
        "test": test,
        "run": report,
        "report": report,
        "review": review,
        "explanation": explaining.explain(report, review),
    }


def _standing(run: RunSummary, progress: Progress, first: int, last: int) -> Record:
    now = {"status": run.status, "connected": progress.connected, "calls": progress.calls}
    seen = Seen.parse({**now, "first": first, "last": last})
    return {"run": run, "progress": progress, "seen": seen, "stretch": STRETCH}
