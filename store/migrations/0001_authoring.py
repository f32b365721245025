"""Workspaces, projects and their data, tests and jobs."""

from peewee import (
    BigAutoField,
    BigIntegerField,
    BlobField,
    BooleanField,
    CompositeKey,
    Database,
    DoubleField,
    ForeignKeyField,
    IntegerField,
    Model,
    TextField,
)


class Stored(Model):
    class Meta:
        legacy_table_names = False


class Workspace(Stored):
    id = TextField(primary_key=True)
    name = TextField()
    created = DoubleField()


class DailyCount(Stored):
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    day = TextField()
    used = IntegerField()

    class Meta:
        primary_key = CompositeKey("workspace", "day")


class Project(Stored):
    id = TextField(primary_key=True)
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    name = TextField()
    snapshot = TextField()
    policy = TextField()
    created = DoubleField()


class Blob(Stored):
    project = ForeignKeyField(Project, on_delete="CASCADE")
    digest = TextField()
    content = BlobField()

    class Meta:
        primary_key = CompositeKey("digest", "project")


class DataImport(Stored):
    id = BigAutoField()
    project = ForeignKeyField(Project, on_delete="CASCADE")
    file = TextField()
    table = TextField()
    added = IntegerField()
    updated = IntegerField()
    removed = IntegerField()
    snapshot_before = TextField()
    created = DoubleField()


class Test(Stored):
    id = TextField(primary_key=True)
    project = ForeignKeyField(Project, on_delete="CASCADE")
    origin = TextField()
    version = IntegerField()
    words = TextField()
    kind = TextField()
    apps = TextField()
    tags = TextField()
    basis = TextField()
    broken = TextField(null=True)
    archived = BooleanField()
    created = DoubleField()

    class Meta:
        indexes = ((("project", "created"), False), (("project", "origin"), True))


class Version(Stored):
    id = BigAutoField()
    test = ForeignKeyField(Test, on_delete="CASCADE")
    number = IntegerField()
    cause = TextField()
    snapshot = TextField()
    list_key = TextField()
    authorship = TextField()
    created = DoubleField()
    expected = TextField()
    draft = TextField()
    key = TextField()
    evidence = TextField()

    class Meta:
        indexes = ((("test", "number"), True),)


class Job(Stored):
    id = TextField(primary_key=True)
    project = ForeignKeyField(Project, on_delete="CASCADE")
    kind = TextField()
    created = DoubleField()


class Item(Stored):
    id = TextField(primary_key=True)
    job = ForeignKeyField(Job, on_delete="CASCADE")
    status = TextField()
    order = TextField()
    outcome = TextField()


class Task(Stored):
    id = BigAutoField()
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    name = TextField()
    subject = TextField()
    lane = TextField()
    turn = BigIntegerField()
    tries = IntegerField()
    held_until = DoubleField()
    created = DoubleField()

    class Meta:
        indexes = ((("lane", "turn"), False), (("workspace", "lane", "turn"), False))


class Worker(Stored):
    id = TextField(primary_key=True)
    seen = DoubleField()


def up(migrator: object, db: Database) -> None:
    tables = [
        Workspace,
        DailyCount,
        Project,
        Blob,
        DataImport,
        Test,
        Version,
        Job,
        Item,
        Task,
        Worker,
    ]
    db.bind(tables)
    db.create_tables(tables)
