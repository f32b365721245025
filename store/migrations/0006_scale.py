"""Files that wait to be read, tallies of runs, and the indexes that keep lists quick."""

from peewee import (
    BigAutoField,
    BlobField,
    BooleanField,
    CompositeKey,
    Database,
    ForeignKeyField,
    IntegerField,
    Model,
    TextField,
)

_INDEXES = (
    ("test", "project_id", "apps", "basis", "tags", "archived", "kind"),
    ("job", "project_id", "created"),
    ("item", "job_id", "status"),
    ("item", "status", "job_id"),
    ("run", "test_id", "created"),
    ("run", "agent_id", "created"),
    ("run", "agent_id", "test_id", "created"),
    ("run", "agent_id", "verdict", "created"),
    ("run", "project_id", "verdict", "created"),
    ("run", "batch_id", "test_id", "status", "verdict", "slot"),
)
_REPLACED = ("job_project_id", "item_job_id", "run_test_id", "run_agent_id", "run_batch_id")


class Stored(Model):
    class Meta:
        legacy_table_names = False


class Test(Stored):
    id = TextField(primary_key=True)


class Item(Stored):
    id = TextField(primary_key=True)


class Agent(Stored):
    id = BigAutoField()


class Batch(Stored):
    id = TextField(primary_key=True)


class WaitingFile(Stored):
    item = ForeignKeyField(Item, primary_key=True, on_delete="CASCADE")
    content = BlobField()


class TestTally(Stored):
    agent = ForeignKeyField(Agent, on_delete="CASCADE", index=False)
    test = ForeignKeyField(Test, on_delete="CASCADE")
    version = IntegerField()
    passed = IntegerField()
    measured = IntegerField()
    graded = IntegerField()
    lone = IntegerField()
    title = TextField()

    class Meta:
        primary_key = CompositeKey("agent", "test", "version")


class BatchTally(Stored):
    batch = ForeignKeyField(Batch, primary_key=True, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    in_trend = BooleanField()
    total = IntegerField()
    passed = IntegerField()
    measured = IntegerField()


class AgentTally(Stored):
    agent = ForeignKeyField(Agent, primary_key=True, on_delete="CASCADE")
    total = IntegerField()
    spread = TextField()


def up(migrator: object, db: Database) -> None:
    tables = [WaitingFile, TestTally, BatchTally, AgentTally]
    db.bind(tables)
    db.create_tables(tables)
    for column in ("tokens BIGINT", "cost DOUBLE PRECISION"):
        db.execute_sql(f"ALTER TABLE run ADD COLUMN {column}")
    for table, *columns in _INDEXES:
        name = "_".join([table, *columns])
        db.execute_sql(f'CREATE INDEX "{name}" ON "{table}" ({", ".join(columns)})')
    of_a_release = '(project_id, created) WHERE "release" IS NOT NULL'  # for the loop log
    db.execute_sql(f"CREATE INDEX run_of_a_release ON run {of_a_release}")
    for name in _REPLACED:
        db.execute_sql(f'DROP INDEX "{name}"')
