"""Following a run: how far it has got, and a stretch of its calls without reading the rest."""

from dataclasses import dataclass

from peewee import fn

from jobs import showing, snapshots, versions
from jobs.packing import unpack, when
from jobs.runs import RunSummary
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
    """The earlier calls are read too, since a change is shown against what they left."""
    rows = CallRow.select(CallRow.content).where(CallRow.run == run.id, CallRow.number <= last)
    made = (
        unpack(Call, row.content) for row in rows.order_by(CallRow.number) if row.content != SEAL
    )
    data = snapshots.load(versions.pinned(run.test, run.test_version).snapshot)
    return showing.calls(data, made)[first - 1 :]
