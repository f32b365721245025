"""Counts what a workspace asks for each day."""

from store.models import DailyCount


def used(workspace: str, day: str) -> int:
    row = DailyCount.get_or_none(DailyCount.workspace == workspace, DailyCount.day == day)
    return row.used if row else 0


def take(workspace: str, day: str, count: int, limit: int) -> bool:
    """All of `count` or none, in one update, so that two callers cannot both take the last."""
    DailyCount.insert(workspace=workspace, day=day).on_conflict_ignore().execute()
    fits = DailyCount.used + count <= limit
    update = DailyCount.update(used=DailyCount.used + count)
    return bool(
        update.where(DailyCount.workspace == workspace, DailyCount.day == day, fits).execute()
    )
