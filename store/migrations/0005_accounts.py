"""People, their places in workspaces, one-time links, API keys, and tries at signing in."""

from peewee import (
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


class Person(Stored):
    id = TextField(primary_key=True)
    email = TextField(unique=True)
    password = TextField()
    created = DoubleField()


class Member(Stored):
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    person = ForeignKeyField(Person, on_delete="CASCADE")
    role = TextField()
    created = DoubleField()

    class Meta:
        primary_key = CompositeKey("workspace", "person")


class Invitation(Stored):
    id = TextField(primary_key=True)
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    maker = ForeignKeyField(Person, null=True, on_delete="CASCADE")
    token = TextField(unique=True)
    role = TextField()
    note = TextField()
    expires = DoubleField()


class PasswordReset(Stored):
    person = ForeignKeyField(Person, primary_key=True, on_delete="CASCADE")
    token = TextField(unique=True)
    expires = DoubleField()


class ApiKey(Stored):
    id = TextField(primary_key=True)
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    maker = ForeignKeyField(Person, null=True, on_delete="CASCADE")
    name = TextField()
    token = TextField(unique=True)
    ending = TextField()
    created = DoubleField()
    used = DoubleField(null=True)


class TryCount(Stored):
    subject = TextField(primary_key=True)
    tries = IntegerField()
    expires = DoubleField(index=True)


def up(migrator: object, db: Database) -> None:
    tables = [Person, Member, Invitation, PasswordReset, ApiKey, TryCount]
    db.bind(tables)
    db.create_tables(tables)
