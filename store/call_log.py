"""A run's calls. The unique (run, number) key orders them, and the run's end among them.

Ending a run seals its log with an empty row. So a call costs one insert and no look at the run:
a caller whose number is taken reads on, and finds either the calls that it missed or the seal.
"""

import time

from peewee import IntegrityError, fn

from store.database import db
from store.models import CallRow

SEAL = ""


def append(run: str, number: int, label: str, content: str, handle: str | None = None) -> bool:
    """False when that number is taken, or the run is gone."""
    values = ", ".join([db.param] * 6)  # by hand: building the query costs more than running it
    columns = "run_id, number, label, created, content, handle"
    insert = f"INSERT INTO call_row ({columns}) VALUES ({values})"
    try:
        cursor = db.execute_sql(
            f"{insert} ON CONFLICT DO NOTHING", (run, number, label, time.time(), content, handle)
        )
    except IntegrityError:
        return False
    return bool(cursor.rowcount)


def after(run: str, number: int = 0) -> list[str]:
    """The contents of the later rows, in order; the last may be the seal."""
    select = f"SELECT content FROM call_row WHERE run_id = {db.param} AND number > {db.param}"
    return [content for (content,) in db.execute_sql(f"{select} ORDER BY number", (run, number))]


def count(run: str) -> int:
    return int(CallRow.select(fn.MAX(CallRow.number)).where(CallRow.run == run).scalar() or 0)


def seal(run: str, label: str) -> int:
    """Returns how many calls there were."""
    while True:
        calls = count(run)
        if append(run, calls + 1, label, SEAL):
            return calls
