"""Workspaces: the first one, and how many tests each may still ask for today."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from jobs.refusals import OverLimit
from jobs.settings import settings
from store import daily
from store.models import Workspace
from world.values import counted, stamp

FIRST = "w-first"


@dataclass(frozen=True)
class Allowance:
    limit: int
    left: int
    resets_at: str


def ensure_first() -> bool:
    """Make the first workspace, and say whether it is new."""
    new = Workspace.get_or_none(Workspace.id == FIRST) is None
    Workspace.insert(id=FIRST, name="My workspace").on_conflict_ignore().execute()
    return new


def allowance(workspace: str) -> Allowance:
    now, limit = datetime.now(UTC), settings().daily_test_limit
    left = max(limit - daily.used(workspace, now.date().isoformat()), 0)
    return Allowance(limit, left, stamp(_midnight_after(now)))


def spend(workspace: str, tests: int) -> None:
    now, limit = datetime.now(UTC), settings().daily_test_limit
    if not daily.take(workspace, now.date().isoformat(), tests, limit):
        left, reset = allowance(workspace).left, _midnight_after(now)
        raise OverLimit(
            f"This asks for {counted(tests, 'test')}, and the workspace has {left} of its {limit} "
            f"left today. The count resets at {stamp(reset)}.",
            f"Ask for {left} or fewer, or wait." if left else "Wait, or have the limit raised.",
            retry_after=math.ceil((reset - now).total_seconds()),
        )


def _midnight_after(now: datetime) -> datetime:
    return datetime.combine(now.date() + timedelta(days=1), time(), UTC)
