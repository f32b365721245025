"""The tables. Times are seconds since the epoch; JSON is held as text, so it comes back exact."""

import secrets
import time

from peewee import (
    BigAutoField,
    BigIntegerField,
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
        indexes = (
            (("project", "created"), False),
            (("project", "origin"), True),
            (("project", "apps", "basis", "tags", "archived", "kind"), False),
        )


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

    class Meta:
        indexes = ((("project", "created"), False),)


class Item(Stored):
    id = TextField(primary_key=True)  # its job's id, then its place in the job
    job = ForeignKeyField(Job, on_delete="CASCADE")
    job_id: str
    status = TextField(default="running")
    order = TextField()
    outcome = TextField()

    class Meta:
        indexes = ((("job", "status"), False), (("status", "job"), False))


class WaitingFile(Stored):
    """A file that a worker is to read. It is deleted when its item ends."""

    item = ForeignKeyField(Item, primary_key=True, on_delete="CASCADE")
    content = BlobField()


class Task(Stored):
    """Background work that is still owed. Redis only tells a worker to look here."""

    id = BigAutoField()
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    name = TextField()
    subject = TextField()
    lane = TextField()
    turn = BigIntegerField()
    tries = IntegerField(default=0)
    held_until = DoubleField(default=0)
    created = DoubleField(default=time.time)

    class Meta:
        indexes = ((("lane", "turn"), False), (("workspace", "lane", "turn"), False))


class Worker(Stored):
    id = TextField(primary_key=True)
    seen = DoubleField()


class Agent(Stored):
    """One version of an agent in one project. It numbers its runs."""

    id = BigAutoField()
    project = ForeignKeyField(Project, on_delete="CASCADE")
    name = TextField()
    version = TextField()
    runs = IntegerField(default=0)

    class Meta:
        indexes = ((("project", "name", "version"), True),)


class Batch(Stored):
    id = TextField(primary_key=True, default=lambda: new_id("b"))
    project = ForeignKeyField(Project, on_delete="CASCADE")
    project_id: str
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    repeat = IntegerField()
    timeout = DoubleField()
    plan = TextField()  # the version of each test
    release = TextField(null=True)  # like the arm and the model, for its runs
    arm = TextField(null=True)
    model = TextField(null=True)
    created = DoubleField(default=time.time)

    class Meta:
        indexes = ((("project", "created"), False),)


class Run(Stored):
    id = TextField(primary_key=True, default=lambda: new_id("r", 6))
    project = ForeignKeyField(Project, on_delete="CASCADE")
    project_id: str
    test = ForeignKeyField(Test, on_delete="CASCADE")
    test_id: str
    version = IntegerField()
    title = TextField()
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    batch = ForeignKeyField(Batch, null=True, on_delete="CASCADE")
    batch_id: str | None
    round = IntegerField(default=1)
    slot = TextField(null=True, unique=True)  # its place in its batch, until a retry takes it
    label = TextField()
    token = TextField()  # hashed
    list_key = TextField()
    status = TextField(default="running")
    verdict = TextField(null=True)
    connected = BooleanField(default=False)
    interrupted = BooleanField(default=False)
    calls = IntegerField(default=0)
    usage = TextField(null=True)
    tokens = BigIntegerField(null=True)  # like the cost, read from the usage
    cost = DoubleField(null=True)
    created = DoubleField(default=time.time)
    deadline = DoubleField()
    ended = DoubleField(null=True)
    reason = TextField(default="")
    sheet = TextField(null=True)
    ending = TextField(null=True)
    release = TextField(null=True)  # a probe's or a hub task's
    arm = TextField(null=True)  # a hub task's
    model = TextField(null=True)
    handle = TextField(null=True)  # like its documents, read from its rows when it is graded
    documents = IntegerField(null=True)

    class Meta:
        indexes = (
            (("status", "deadline"), False),
            (("project", "created"), False),
            (("project", "verdict", "created"), False),
            (("test", "created"), False),
            (("agent", "created"), False),
            (("agent", "test", "created"), False),
            (("agent", "verdict", "created"), False),
            (("batch", "test", "status", "verdict", "slot"), False),
        )


class TestTally(Stored):
    """The graded runs of one agent version on one test version."""

    agent = ForeignKeyField(Agent, on_delete="CASCADE", index=False)
    test = ForeignKeyField(Test, on_delete="CASCADE")
    version = IntegerField()
    passed = IntegerField()
    measured = IntegerField()
    graded = IntegerField()
    lone = IntegerField()  # those in no batch
    title = TextField()

    class Meta:
        primary_key = CompositeKey("agent", "test", "version")


class BatchTally(Stored):
    """Apart from its batch, whose plan would be written again with every change."""

    batch = ForeignKeyField(Batch, primary_key=True, on_delete="CASCADE")
    agent = ForeignKeyField(Agent, on_delete="CASCADE")
    in_trend = BooleanField()
    total = IntegerField()
    passed = IntegerField(default=0)
    measured = IntegerField(default=0)


class AgentTally(Stored):
    agent = ForeignKeyField(Agent, primary_key=True, on_delete="CASCADE")
    total = IntegerField(default=0)  # every slot of its batches, and its other graded runs
    spread = TextField(default="[]")  # [passed, measured, how many test versions have those]


class CallRow(Stored):
    """One call of a run. A row with no content seals the log."""

    run = ForeignKeyField(Run, on_delete="CASCADE", index=False)
    number = IntegerField()
    label = TextField()
    created = DoubleField()
    content = TextField()
    handle = TextField(null=True)  # the session that a tool gave it, never the transport's

    class Meta:
        primary_key = CompositeKey("run", "number")


class Drive(Stored):
    """A batch whose agent the workers start."""

    batch = ForeignKeyField(Batch, primary_key=True, on_delete="CASCADE")
    batch_id: str
    going = BooleanField(default=True, index=True)


class PromptGate(Stored):
    """Who may prompt an agent in a workspace. It lapses unless its holder keeps renewing it."""

    workspace = ForeignKeyField(Workspace, primary_key=True, on_delete="CASCADE")
    holder = TextField()
    held_until = DoubleField()


class Loop(Stored):
    """A run that the kernel is driving now. Once the run ends, its ending has all of this."""

    run = ForeignKeyField(Run, primary_key=True, on_delete="CASCADE")
    run_id: str
    held_until = DoubleField()
    cancelled = BooleanField(default=False)
    answers = TextField(default="{}")  # to its requests for permission, by number
    progress = TextField(default="{}")


class Release(Stored):
    """What was under test: a project's hub, or an outside server, at one time."""

    id = TextField(primary_key=True, default=lambda: new_id("rel"))
    project = ForeignKeyField(Project, on_delete="CASCADE")
    server = TextField()
    version = TextField()
    change = TextField()
    snapshot = TextField()
    content = TextField()
    created = DoubleField(default=time.time)

    class Meta:
        indexes = ((("project", "server", "version"), True),)


class Finding(Stored):
    id = TextField(primary_key=True)  # a hash of its run and its row
    project = ForeignKeyField(Project, on_delete="CASCADE")
    run = ForeignKeyField(Run, on_delete="CASCADE")
    content = TextField()
    read = BooleanField(default=False)
    created = DoubleField(default=time.time)


class Line(Stored):
    """A connection to an outside server. It lapses unless its worker keeps renewing it."""

    id = TextField(primary_key=True)
    project = ForeignKeyField(Project, on_delete="CASCADE")
    server = TextField()
    expires = DoubleField()
    owner = TextField(default="")
    held_until = DoubleField(default=0)


class Errand(Stored):
    """A request for an outside server. Whoever sent it deletes it, with its reply."""

    id = BigAutoField()
    line = ForeignKeyField(Line, on_delete="CASCADE")
    line_id: str
    request = TextField()
    reply = TextField(null=True)


class Person(Stored):
    id = TextField(primary_key=True, default=lambda: new_id("u"))
    email = TextField(unique=True)  # in lower case
    password = TextField()  # hashed
    created = DoubleField(default=time.time)


class Member(Stored):
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    workspace_id: str
    person = ForeignKeyField(Person, on_delete="CASCADE")
    person_id: str
    role = TextField()
    created = DoubleField(default=time.time)

    class Meta:
        primary_key = CompositeKey("workspace", "person")


class Invitation(Stored):
    id = TextField(primary_key=True, default=lambda: new_id("i"))
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    workspace_id: str
    maker = ForeignKeyField(Person, null=True, on_delete="CASCADE")  # none for the operator
    token = TextField(unique=True)  # hashed
    role = TextField()
    note = TextField()
    expires = DoubleField()


class PasswordReset(Stored):
    person = ForeignKeyField(Person, primary_key=True, on_delete="CASCADE")
    person_id: str
    token = TextField(unique=True)  # hashed
    expires = DoubleField()


class ApiKey(Stored):
    id = TextField(primary_key=True, default=lambda: new_id("k"))
    workspace = ForeignKeyField(Workspace, on_delete="CASCADE")
    workspace_id: str
    maker = ForeignKeyField(Person, null=True, on_delete="CASCADE")  # none for the operator
    maker_id: str | None
    name = TextField()
    token = TextField(unique=True)  # hashed
    ending = TextField()  # its last few characters, to tell it by
    created = DoubleField(default=time.time)
    used = DoubleField(null=True)


class TryCount(Stored):
    """Recent tries at signing in, for one account or from one address."""

    subject = TextField(primary_key=True)
    tries = IntegerField(default=0)
    expires = DoubleField(index=True)
