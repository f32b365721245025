"""Batches that the workers drive: starting one, stopping it, and which of its runs is next."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from jobs import settings_file
from jobs.batches import batching
from jobs.batches.batching import BatchPlan, NewBatch, Resumption, Slot
from jobs.projects import ProjectView
from jobs.refusals import Conflict
from jobs.settings_file import NamedAgent
from store.database import transaction
from store.models import Drive, Loop, Run
from world.refusal import Refusal
from world.values import listed

MOST_TRIES = 3


class NewDrive(NewBatch):
    agent: str
    """Its name in the operator's settings."""


@dataclass(frozen=True)
class Startable:
    """All that an author is told of an agent; never its command or its environment."""

    name: str
    version: str
    has_policy: bool


def startable() -> list[Startable]:
    named = settings_file.read().agents.items()
    return [Startable(name, agent.version, agent.policy is not None) for name, agent in named]


def named(agent: str) -> NamedAgent | None:
    """By NAME@VERSION, so that no run is recorded under a version that did not make it."""
    name, _, version = agent.partition("@")
    found = settings_file.read().agents.get(name)
    return found if found and found.version == version else None


def start(project: ProjectView, new: NewDrive) -> BatchPlan:
    agents = settings_file.read().agents
    if new.agent not in agents:
        choose = f"Choose {listed(agents, 'or')}, or have" if agents else "Have"
        raise Refusal(
            "unknown_agent",
            f"The workers have no agent named {new.agent[:100]!r}.",
            f"{choose} the operator name it in the settings file.",
        )
    versioned = new.model_copy(update={"agent": f"{new.agent}@{agents[new.agent].version}"})
    with transaction():
        batch = batching.create(project, versioned)
        Drive.create(batch=batch.id)
    return batch


def cancel(batch: BatchPlan) -> None:
    """Its run in progress is cancelled, and those that have not started stay pending."""
    with transaction():
        _set_going(batch, False)
        its_runs = Run.select(Run.id).where(Run.batch == batch.id, Run.status == "running")
        Loop.update(cancelled=True).where(Loop.run.in_(its_runs)).execute()


def carry_on(batch: BatchPlan, how: Resumption) -> None:
    with transaction():
        _set_going(batch, True)
        if named(batch.agent) is None:
            message = f"The operator's settings do not name {batch.agent}."
            raise Refusal("unknown_agent", message, "Start a new batch.")
        batching.free(batch, how)


def next_slot(batch: BatchPlan) -> Slot | None:
    """Call it in a transaction. A slot whose run was interrupted is given out again."""
    # The update holds off a cancellation until the run that it must find has begun.
    if not Drive.update(going=True).where(Drive.batch == batch.id, Drive.going).execute():
        return None
    runs: Any = Run.select(Run.test, Run.round, Run.slot, Run.interrupted, Run.status)
    rows = list(runs.where(Run.batch == batch.id).tuples())
    lost = Counter((test, round) for test, round, _, interrupted, _ in rows if interrupted)
    taken = set()
    for test, round, slot, interrupted, _ in rows:
        if slot and interrupted and lost[test, round] < MOST_TRIES:
            Run.update(slot=None).where(Run.slot == slot).execute()
        elif slot:
            taken.add((test, round))
    slots = ((each.test, round) for round in range(1, batch.repeat + 1) for each in batch.plan)
    if free := next((each for each in slots if each not in taken), None):
        return Slot(test=free[0], round=free[1])
    if all(status != "running" for *_, status in rows):
        _set_going(batch, False)
    return None


def _set_going(batch: BatchPlan, going: bool) -> None:
    if not Drive.update(going=going).where(Drive.batch == batch.id).execute():
        message = f"Batch {batch.id} is not one that the workers drive."
        raise Conflict("not_driven", message, "Stop or resume it where it was started.")
