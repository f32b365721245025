"""What a probe's run found. The run files it, and never fixes it."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from jobs.packing import pack, unpack, when
from jobs.paging import Page, page_of
from jobs.projects import ProjectView
from jobs.refusals import NotFound
from scoring.probe.record import Logged, is_of_a_tool
from scoring.probe.sheet import Probe
from scoring.sheet import Sheet, Verdict
from store.database import transaction
from store.models import Finding, Run


@dataclass(frozen=True)
class Filed:
    title: str
    severity: str
    """high, medium or low."""
    detail: str
    reproducer: str
    fix: str
    call: int | None = None
    by_agent: bool = False


@dataclass(frozen=True)
class FindingView(Filed):
    id: str = ""
    run: str = ""
    label: str = ""
    read: bool = False
    created_at: str = ""


def file(run: Run, probe: Probe, sheet: Sheet, rows: Sequence[Logged], advice: str | None) -> None:
    """Safe to repeat: grading again files what is new, and withdraws what no longer stands."""
    found = {} if sheet.verdict is Verdict.VOID else dict(_found(probe, sheet, rows))
    if advice and advice.strip():
        detail = "This is the agent’s own judgement, which is recorded and never scored."
        fix = " ".join(advice.split())[:500]
        found["agent"] = Filed("One thing to fix", "low", detail, _again(probe), fix, by_agent=True)
    by_id = {
        "f-" + hashlib.sha256(f"{run.id} {about}".encode()).hexdigest()[:12]: pack(filed)
        for about, filed in found.items()
    }
    with transaction():
        Finding.delete().where(Finding.run == run.id, Finding.id.not_in(list(by_id))).execute()
        for id, content in reversed(by_id.items()):
            new = Finding.insert(id=id, project=run.project_id, run=run.id, content=content)
            new.on_conflict(
                conflict_target=[Finding.id], update={Finding.content: content}
            ).execute()


def listing(
    project: ProjectView, cursor: str | None = None, run: str | None = None
) -> Page[FindingView]:
    query = _of(project).where(Finding.run == run) if run else _of(project)
    return page_of(query, cursor, _view, newest_first=True)


def unread(project: ProjectView) -> int:
    return int(Finding.select().where(Finding.project == project.id, ~Finding.read).count())


def open_one(project: ProjectView, id: str) -> FindingView:
    """From now on it shows as read."""
    if (
        not Finding.update(read=True)
        .where(Finding.project == project.id, Finding.id == id)
        .execute()
    ):
        raise NotFound("finding", id)
    return _view(_of(project).where(Finding.id == id).get())


def _found(probe: Probe, sheet: Sheet, rows: Sequence[Logged]) -> Iterator[tuple[str, Filed]]:
    plan = {each.rule.text: each for each in probe.plan}
    for row in sheet.rows:
        if (planned := plan.get(row.text)) is None:
            continue
        rule = planned.rule
        if row.broken:
            how = _replay(rows[row.call - 1]) if row.call else _again(probe)
            fix = "Have the agent declare it, with a quote." if planned.lacking else rule.fix
            title = f"{'Broken' if row.outcome == 'fired' else 'Missed'}: {row.text}"
            yield rule.id, Filed(title, rule.severity, row.detail, how, fix, row.call)
        if planned.lacking and rule.fix:
            steps = [each for each in rows if each.step == rule.asks[0][0]]
            how = _replay(steps[0]) if steps else 'Send {"method": "tools/list"}, and look for it.'
            detail = f"Release {probe.release.version} has nothing that an agent can use for it."
            call = steps[0].number if steps else None
            yield rule.needs, Filed(f"Not served: {rule.needs}", "low", detail, how, rule.fix, call)


def _replay(row: Logged) -> str:
    call = row.call
    if call.tool.startswith("http ") and not is_of_a_tool(call):
        return f"Send {call.tool.removeprefix('http ')} to the endpoint."
    message = {"method": call.tool.removeprefix("mcp "), "params": call.arguments}
    if is_of_a_tool(call):
        params = {"name": call.tool, "arguments": call.arguments}
        message = {"method": "tools/call", "params": params}
    return json.dumps({"jsonrpc": "2.0", "id": 1, **message}, ensure_ascii=False)


def _again(probe: Probe) -> str:
    release = probe.release
    return f"Run the probe on release {release.version} of {release.server} with the same agent."


def _of(project: ProjectView) -> Any:
    return (
        Finding.select(Finding, Run.label).join(Run).where(Finding.project == project.id).objects()
    )


def _view(row: Any) -> FindingView:
    own = {"id": row.id, "run": row.run_id, "label": row.label, "read": row.read}
    return FindingView(**vars(unpack(Filed, row.content)), **own, created_at=when(row.created))
