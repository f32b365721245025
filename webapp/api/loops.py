"""Agents that the kernel drives: in the workers, or in a CLI that reports here."""

from dataclasses import dataclass

from flask import g

from jobs.batches import batches
from jobs.batches.batches import BatchReport
from jobs.batches.batching import BatchPlan, Resumption
from jobs.inputs import Name, Number
from jobs.loops import drives, loops
from jobs.loops.drives import NewDrive, Startable
from jobs.loops.loops import Decision, Pulse
from jobs.paging import Page
from jobs.projects import ProjectView
from jobs.runs.runs import RunSummary
from kernel.host import Word
from store import prompt_gates
from webapp.api.routes import Routes
from webapp.api.runs import Accepted
from webapp.bodies import MOST_LOOP_BYTES

blueprint = Routes("loops", __name__)


@dataclass(frozen=True)
class PromptGate:
    held: bool
    """Whether this holder has it now."""


@blueprint.get("/agents")
def startable() -> Page[Startable]:
    """List the agents that the operator's settings let the workers start."""
    return Page(drives.startable(), None)


@blueprint.post("/projects/<project>/drives", 202)
def start(project: ProjectView, new: NewDrive) -> BatchReport:
    """Have the workers run one of those agents, as a batch."""
    return batches.report(drives.start(project, new))


@blueprint.post("/batches/<batch>/drive", 202)
def carry_on(batch: BatchPlan, how: Resumption) -> BatchReport:
    """Have the workers go on with a batch that was cancelled, or that has void runs."""
    drives.carry_on(batch, how)
    return batches.report(batch)


@blueprint.post("/batches/<batch>/cancel", 202)
def cancel_batch(batch: BatchPlan) -> BatchReport:
    """Stop a batch that the workers drive."""
    drives.cancel(batch)
    return batches.report(batch)


@blueprint.post("/runs/<run>/cancel", 202)
def cancel(run: RunSummary) -> Accepted:
    """Stop a run that the kernel drives."""
    loops.cancel(run.id)
    return Accepted(run.id, run.status)


@blueprint.post("/runs/<run>/permissions/<int:number>", 202)
def answer(run: RunSummary, number: Number, decision: Decision) -> Accepted:
    """Allow or deny one of the run's `loop.permissions` that is waiting."""
    loops.answer(run.id, number, decision)
    return Accepted(run.id, run.status)


@blueprint.put("/runs/<run>/loop", most_bytes=MOST_LOOP_BYTES)
def pulse(run: RunSummary, given: Pulse) -> Word:
    """For whoever drives a run: show its progress, and hear what people have said."""
    return loops.pulse(g.workspace, run.id, given)


@blueprint.get("/prompt-gate/<holder>")
def look_at_gate(holder: Name) -> PromptGate:
    """Ask whether this holder has the workspace's prompt gate."""
    return PromptGate(prompt_gates.holds(g.workspace, holder))


@blueprint.put("/prompt-gate/<holder>")
def take_gate(holder: Name) -> PromptGate:
    """Take the prompt gate if it is free, or renew it."""
    prompt_gates.take(g.workspace, holder)
    return look_at_gate(holder)


@blueprint.delete("/prompt-gate/<holder>")
def release_gate(holder: Name) -> PromptGate:
    """Release the prompt gate."""
    prompt_gates.release(g.workspace, holder)
    return look_at_gate(holder)
