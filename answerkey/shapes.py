"""The JSON that the API gives and takes, as typed dicts. A reply may hold more fields."""

from typing import Any, Literal, NotRequired, TypedDict

Json = Any
Kind = Literal["answer", "action"]


class Allowance(TypedDict):
    limit: int
    left: int
    resets_at: str


class Workspace(TypedDict):
    id: str
    writer: str
    daily_tests: Allowance


class Project(TypedDict):
    id: str
    name: str
    apps: list[str]
    now: str
    me: str | None
    policy: str
    created_at: str


class Table(TypedDict):
    name: str
    count: int
    fields: list[str]


class Column(TypedDict):
    theirs: str
    ours: str | None
    kept: bool
    example: str


class Counts(TypedDict):
    table: str
    added: int
    updated: int
    removed: int


class ImportReport(Counts):
    made: dict[str, int]
    warnings: list[str]
    columns: list[Column]
    saved: bool


class PastImport(Counts):
    file: str
    created_at: str


class Request(TypedDict):
    text: str
    criteria: NotRequired[str | None]
    kind: NotRequired[Kind | None]
    apps: NotRequired[list[str] | None]


class Item(TypedDict):
    status: Literal["running", "ready", "rejected", "failed"]
    title: str
    request: str
    test_id: str | None
    detail: str
    suggestion: str | None
    suggestion_criteria: str | None


class Job(TypedDict):
    id: str
    project: str
    kind: str
    status: Literal["running", "done"]
    items: list[Item]
    created_at: str


class Described(TypedDict):
    version: int
    title: str
    prompt: str
    kind: Kind
    persona: str
    answer_format: dict[str, Json]


class Test(Described):
    id: str
    project: str
    apps: list[str]
    faults: int
    tags: list[str]
    needs_recheck: bool
    no_longer_holds: bool
    archived: bool


class Fault(TypedDict):
    kind: str
    app: str
    nth: NotRequired[int]
    wait: NotRequired[int]
    page_size: NotRequired[int]


class Difference(TypedDict):
    field: str
    before: str
    after: str


class Change(TypedDict):
    app: str
    table: str
    id: str
    action: Literal["create", "update", "delete"]
    label: str
    fields: dict[str, Json]
    differences: list[Difference]


class Call(TypedDict):
    number: int
    tool: str
    arguments: Json
    result: Json
    failed: bool


class Proof(TypedDict):
    name: str
    held: bool
    detail: str


class Reading(TypedDict):
    words: str
    meaning: str


class Performance(TypedDict):
    answer: Json
    changes: list[Change]
    calls: list[Call]


class Review(Described, Performance):
    """The answer, changes and calls are the reference's."""

    criteria: str | None
    expected: str
    readings: list[Reading]
    left_open: list[str]
    mistake: str
    near_miss: Performance
    proofs: list[Proof]
    faults: list[Fault]
    hard_because: list[str]
    writer: str
    code: str
    broken: str | None


class Version(TypedDict):
    number: int
    cause: str
    created_at: str
    differences: list[Difference]
