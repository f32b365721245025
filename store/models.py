"""The tables. Times are seconds since the epoch; JSON is held as text, so it comes back exact."""

import secrets
import time

from peewee import (
    BigAutoField,
    BlobField,
    BooleanField,
    CompositeKey,
    DoubleField,
    ForeignKeyField,
    IntegerField,
    Model,
    TextField,
)

from store.database import db


def new_id(prefix: str, size: int = 5) -> str:
    return f"{prefix}-{secrets.token_hex(size)}"


class Stored(Model):
    class Meta:
        database = db
        legacy_table_names = False


class Workspace(Stored):
    id = TextField(primary_key=True, default=lambda: new_id("w"))
    name = TextField()
    created = DoubleField(default=time.time)


class DailyCount(Stored):
    """The tests that a workspace has asked for on one UTC day."""

    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    workspace_id: str
    day = TextField()
    used = IntegerField(default=0)

    class Meta:
        primary_key = CompositeKey("workspace", "day")


class Project(Stored):
    id = TextField(primary_key=True)
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    workspace_id: str
    name = TextField()
    snapshot = TextField()
    policy = TextField(default="")
    created = DoubleField(default=time.time)


class Blob(Stored):
    """A snapshot's manifest, or one table's rows, named by its hash."""

    project = ForeignKeyField(Project, on_delete="CASCADE")
    project_id: str
    digest = TextField()
    content = BlobField()

    class Meta:
        primary_key = CompositeKey("digest", "project")


class DataImport(Stored):
    id = BigAutoField()
    project = ForeignKeyField(Project, on_delete="CASCADE")
    project_id: str
    file = TextField()
    table = TextField()
    added = IntegerField()
    updated = IntegerField()
    removed = IntegerField()
    snapshot_before = TextField()
    created = DoubleField(default=time.time)


class Test(Stored):
    """What lists search and filter by is repeated here from the current version."""

    id = TextField(primary_key=True, default=lambda: new_id("t"))
    project = ForeignKeyField(Project, on_delete="CASCADE")
    project_id: str
    origin = TextField()  # the id that it has in exported files
    version = IntegerField()
    words = TextField()  # folded
    kind = TextField()
    apps = TextField()  # as " slack zendesk ", so that one can be matched whole
    tags = TextField(default=" ")  # likewise
    basis = TextField()  # a hash of the data and the tools that it was proved on
    broken = TextField(null=True)  # why its last recheck failed
    archived = BooleanField(default=False)
    created = DoubleField(default=time.time)

    class Meta:
        indexes = ((("project", "created"), False), (("project", "origin"), True))


class Version(Stored):
    id = BigAutoField()
    test = ForeignKeyField(Test, on_delete="CASCADE")
    test_id: str
    number = IntegerField()
    cause = TextField()
    snapshot = TextField()
    list_key = TextField()
    authorship = TextField()
    created = DoubleField(default=time.time)
    expected = TextField()
    draft = TextField()
    key = TextField()
    evidence = TextField()

    class Meta:
        indexes = ((("test", "number"), True),)


class Job(Stored):
    id = TextField(primary_key=True, default=lambda: new_id("j"))
    project = ForeignKeyField(Project, on_delete="CASCADE")
    project_id: str
    kind = TextField()
    created = DoubleField(default=time.time)


class Item(Stored):
    id = BigAutoField()
    job = ForeignKeyField(Job, on_delete="CASCADE")
    job_id: str
    status = TextField(default="running")
    order = TextField()
    outcome = TextField()


class Task(Stored):
    """Background work that is still owed. Redis only tells a worker to look here."""

    id = BigAutoField()
    name = TextField()
    subject = TextField()
    lane = TextField()
    tries = IntegerField(default=0)
    held_until = DoubleField(default=0)
    created = DoubleField(default=time.time)


class Worker(Stored):
    id = TextField(primary_key=True)
    seen = DoubleField()
