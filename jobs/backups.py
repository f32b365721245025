"""Backing a workspace up to one file, restoring it, and pruning old runs.

A backup is a gzipped SQLite database that holds one workspace. So the migrations that upgrade a
deployment also upgrade an old backup, and it restores to either kind of database.
"""

import gzip
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from peewee import Database, DatabaseError, IntegrityError, fn

from jobs.batches import tallies
from jobs.refusals import Conflict, NotFound
from store import database, transfer
from store.database import db
from store.models import ApiKey, Batch, Member, Project, Run, Workspace
from world.refusal import Refusal

_DAY = 86_400


@dataclass(frozen=True)
class Restored:
    workspace: str
    already_here: list[str]
    """The emails of its members who had an account in this database. They keep its password."""


def back_up(workspace: str, file: Path) -> None:
    if Workspace.get_or_none(Workspace.id == workspace) is None:
        raise NotFound("workspace", workspace)
    with _scratch() as (path, copy):
        database.migrate(copy)
        with database.one_moment(), copy.atomic():
            transfer.copy_workspace(db.obj, copy, workspace)
        copy.close()
        unfinished = file.with_name(f"{file.name}.part")
        unfinished.touch(mode=0o600)
        with path.open("rb") as plain, gzip.open(unfinished, "wb", compresslevel=6) as packed:
            shutil.copyfileobj(plain, packed)
        unfinished.replace(file)


def restore(file: Path) -> Restored:
    """It takes the place of a workspace with its id only if that has no project, member or key."""
    with _scratch() as (path, copy):
        workspace = _unpack(file, path, copy)
        try:
            with database.transaction():
                if any(held.get_or_none(workspace=workspace) for held in (Project, Member, ApiKey)):
                    raise IntegrityError
                Workspace.delete().where(Workspace.id == workspace).execute()
                return Restored(workspace, transfer.copy_workspace(copy, db.obj, workspace))
        except IntegrityError:
            message = f"This database already holds workspace {workspace}, or a part of it."
            raise Conflict("exists", message, "Restore into a new database.") from None


def prune(days: float) -> int:
    """Delete graded runs older than this, with their calls. A batch goes whole or not at all."""
    before = time.time() - days * _DAY
    recent = Run.select().where(
        Run.batch == Batch.id, (Run.created >= before) | (Run.status != "done")
    )
    old_batches = Batch.select(Batch.id).where(Batch.created < before, ~fn.EXISTS(recent))
    lone = Run.batch.is_null() & (Run.created < before) & (Run.status == "done")
    with database.transaction():
        agents = Run.select(Run.agent).where(lone) | old_batches.select(Batch.agent)
        touched = sorted(agent for (agent,) in database.plain_rows(agents))
        pruned = int(Run.delete().where(lone | Run.batch.in_(old_batches)).execute())
        Batch.delete().where(Batch.id.in_(old_batches)).execute()
        for agent in touched:
            tallies.count_agent(agent)
    return pruned


def _unpack(file: Path, path: Path, copy: Database) -> str:
    try:
        with gzip.open(file) as packed, path.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        ((workspace,),) = copy.execute_sql("SELECT id FROM workspace").fetchall()
    except (OSError, EOFError, zlib.error, DatabaseError, ValueError) as error:
        message = f"{file} is not a whole backup ({error})."
        raise Refusal("invalid_backup", message, "Give a file that `backup` wrote.") from None
    if database.is_newer(copy):
        raise Refusal(
            "newer_backup", f"{file} is from a later release.", "Upgrade Answerkey first."
        )
    database.migrate(copy)
    return str(workspace)


@contextmanager
def _scratch() -> Iterator[tuple[Path, Database]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "workspace.db")
        with closing(database.open_url(f"{database.SQLITE}{path}")) as copy:
            yield path, copy
