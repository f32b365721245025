"""Releases, findings, the lines to outside servers, and what runs and calls hold of them."""

from peewee import (
    BigAutoField,
    BooleanField,
    Database,
    DoubleField,
    ForeignKeyField,
    Model,
    TextField,
)

_COLUMNS = {
    "batch": ("release TEXT", "arm TEXT", "model TEXT"),
    "run": ("release TEXT", "arm TEXT", "model TEXT", "handle TEXT", "documents INTEGER"),
    "call_row": ("handle TEXT",),
}


class Stored(Model):
    class Meta:
        legacy_table_names = False


class Project(Stored):
    id = TextField(primary_key=True)


class Run(Stored):
    id = TextField(primary_key=True)


class Release(Stored):
    id = TextField(primary_key=True)
    project = ForeignKeyField(Project, on_delete="CASCADE")
    server = TextField()
    version = TextField()
    change = TextField()
    snapshot = TextField()
    content = TextField()
    created = DoubleField()

    class Meta:
        indexes = ((("project", "server", "version"), True),)


class Finding(Stored):
    id = TextField(primary_key=True)
    project = ForeignKeyField(Project, on_delete="CASCADE")
    run = ForeignKeyField(Run, on_delete="CASCADE")
    content = TextField()
    read = BooleanField()
    created = DoubleField()


class Line(Stored):
    id = TextField(primary_key=True)
    project = ForeignKeyField(Project, on_delete="CASCADE")
    server = TextField()
    expires = DoubleField()
    owner = TextField()
    held_until = DoubleField()


class Errand(Stored):
    id = BigAutoField()
    line = ForeignKeyField(Line, on_delete="CASCADE")
    request = TextField()
    reply = TextField(null=True)


def up(migrator: object, db: Database) -> None:
    tables = [Release, Finding, Line, Errand]
    db.bind(tables)
    db.create_tables(tables)
    for table, columns in _COLUMNS.items():
        for name, kind in map(str.split, columns):
            db.execute_sql(f'ALTER TABLE "{table}" ADD COLUMN "{name}" {kind}')
