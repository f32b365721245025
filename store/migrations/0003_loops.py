"""Batches that workers drive, the prompt gates, and loops that are going."""

from peewee import BooleanField, Database, DoubleField, ForeignKeyField, Model, TextField


class Stored(Model):
    class Meta:
        legacy_table_names = False


class Workspace(Stored):
    id = TextField(primary_key=True)


class Batch(Stored):
    id = TextField(primary_key=True)


class Run(Stored):
    id = TextField(primary_key=True)


class Drive(Stored):
    batch = ForeignKeyField(Batch, primary_key=True, on_delete="CASCADE")
    going = BooleanField(index=True)


class PromptGate(Stored):
    workspace = ForeignKeyField(Workspace, primary_key=True, on_delete="CASCADE")
    holder = TextField()
    held_until = DoubleField()


class Loop(Stored):
    run = ForeignKeyField(Run, primary_key=True, on_delete="CASCADE")
    held_until = DoubleField()
    cancelled = BooleanField()
    answers = TextField()
    progress = TextField()


def up(migrator: object, db: Database) -> None:
    tables = [Drive, PromptGate, Loop]
    db.bind(tables)
    db.create_tables(tables)
