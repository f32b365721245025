"""Following a run: how far it has got, and a stretch of its calls without reading the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from peewee import fn

from jobs import showing, snapshots
from jobs.authoring import versions
from jobs.packing import unpack, when
from jobs.runs.runs import RunSummary
from jobs.showing import ShownCall
from store.call_log import SEAL
from store.models import CallRow, Run
from world.calls import Call


@dataclass(frozen=True)
class Progress:
    calls: int
    connected: bool
    expires_at: str


def progress(run: RunSummary) -> Progress:
    last = CallRow.select(fn.MAX(CallRow.number)).where(CallRow.run == run.id).scalar() or 0
    row = Run.select(Run.status, Run.calls, Run.connected, Run.deadline).where(Run.id == run.id)
    now = row.get()  # read second: if `last` was the seal, the run has its own count by now
    return Progress(
        last if now.status == "running" else now.calls, now.connected, when(now.deadline)
    )


def calls(run: RunSummary, first: int, last: int) -> list[ShownCall]:
    """A write is shown against what the earlier ones left, so only then are those read too."""
    stretch = list(_read(run, first, last))
    earlier = _read(run, 1, first - 1) if any(call.writes for call in stretch) else ()
    writing = [call for call in earlier if call.writes]
    data = snapshots.load(versions.pinned(run.test, run.test_version).snapshot)
    shown = showing.calls(data, writing + stretch)[len(writing) :]
    return [replace(call, number=number) for number, call in enumerate(shown, first)]


def _read(run: RunSummary, first: int, last: int) -> Iterator[Call]:
    rows = CallRow.select(CallRow.content).where(
        CallRow.run == run.id, CallRow.number.between(first, last), CallRow.content != SEAL
    )
    return (unpack(Call, row.content) for row in rows.order_by(CallRow.number))
