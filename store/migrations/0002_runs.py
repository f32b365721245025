"""Agents, batches, runs and their calls."""

from peewee import (
    BigAutoField,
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


class Project(Stored):
    id = TextField(primary_key=True)


class Test(Stored):
    id = TextField(primary_key=True)


class Agent(Stored):
    id = BigAutoField()
    project = ForeignKeyField(Project, on_delete="CASCADE")
    name = TextField()
    version = TextField()
    runs = IntegerField()

    class Meta:
        indexes = ((("project", "name", "version"), True),)


class Batch(Stored):
    id = TextField(primary_key=True)
    project = ForeignKeyField(Project, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    repeat = IntegerField()
    timeout = DoubleField()
    plan = TextField()
    created = DoubleField()

    class Meta:
        indexes = ((("project", "created"), False),)


class Run(Stored):
    id = TextField(primary_key=True)
    project = ForeignKeyField(Project, on_delete="CASCADE")
    test = ForeignKeyField(Test, on_delete="CASCADE")
    version = IntegerField()
    title = TextField()
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    batch = ForeignKeyField(Batch, null=True, on_delete="CASCADE")
    round = IntegerField()
    slot = TextField(null=True, unique=True)
    label = TextField()
    token = TextField()
    list_key = TextField()
    status = TextField()
    verdict = TextField(null=True)
    connected = BooleanField()
    interrupted = BooleanField()
    calls = IntegerField()
    usage = TextField(null=True)
    created = DoubleField()
    deadline = DoubleField()
    ended = DoubleField(null=True)
    reason = TextField()
    sheet = TextField(null=True)
    ending = TextField(null=True)

    class Meta:
        indexes = ((("project", "created"), False), (("status", "deadline"), False))


class CallRow(Stored):
    run = ForeignKeyField(Run, on_delete="CASCADE", index=False)
    number = IntegerField()
    label = TextField()
    created = DoubleField()
    content = TextField()

    class Meta:
        primary_key = CompositeKey("run", "number")


def up(migrator: object, db: Database) -> None:
    tables = [Agent, Batch, Run, CallRow]
    db.bind(tables)
    db.create_tables(tables)
