"""The connection to SQLite or Postgres, and its migrations."""

from contextlib import AbstractContextManager, suppress
from pathlib import Path

from peewee import DatabaseProxy, InterfaceError, OperationalError, PeeweeException, SqliteDatabase
from playhouse import db_url
from playhouse.migrations import Runner

MIGRATIONS = Path(__file__).with_name("migrations")
UNAVAILABLE = (OperationalError, InterfaceError)
"""The errors of a database that is away, and may come back."""

_SQLITE = "sqlite:///"
_PRAGMAS = {"journal_mode": "wal", "synchronous": "normal", "foreign_keys": 1}

db = DatabaseProxy()


def connect(url: str) -> None:
    """Each thread opens its own connection when it first needs one, and keeps it."""
    if url.startswith(_SQLITE):
        # Taking the write lock at BEGIN makes a transaction wait its turn, not fail midway.
        path = url.removeprefix(_SQLITE)
        db.initialize(SqliteDatabase(path, pragmas=_PRAGMAS, timeout=30, lock_type="IMMEDIATE"))
    else:
        db.initialize(db_url.connect(url, unquote_password=True, connect_timeout=5))


def migrate() -> list[str]:
    """Apply the migrations that are due, and return their names."""
    return list(Runner(db.obj, str(MIGRATIONS)).up())


def transaction() -> AbstractContextManager[object]:
    atomic: AbstractContextManager[object] = db.atomic()
    return atomic


def reconnect() -> None:
    """Drop this thread's connection after an outage; the next query opens another."""
    with suppress(PeeweeException):
        db.close()
