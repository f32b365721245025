"""The JSON that the API gives and takes, as typed dicts."""

from typing import Any, Literal, NotRequired, TypedDict

Json = Any
Kind = Literal["answer", "action", "probe"]
Verdict = Literal["PASS", "PASS-WITH-NOTES", "FAIL", "VOID"]


class Allowance(TypedDict):
    limit: int
    left: int
    resets_at: str


class Workspace(TypedDict):
    id: str
    writer: str
    daily_tests: Allowance


class Queue(TypedDict):
    lane: str
    waiting: int
    held: int
    oldest_at: str | None


class Failure(TypedDict):
    project: str
    job: str
    title: str
    detail: str
    gave_up: bool
    project_name: str
    created_at: str


class Status(TypedDict):
    workers: list[dict[str, str]]
    redis: bool | None
    queues: list[Queue]
    failures: list[Failure]


class Project(TypedDict):
    id: str
    name: str
    apps: list[str]
    now: str
    me: str | None
    policy: str
    created_at: str
    workspace: str
    snapshot: str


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
    targets: list[str]


class PastImport(Counts):
    file: str
    created_at: str


class Request(TypedDict):
    text: str
    criteria: NotRequired[str | None]
    kind: NotRequired[Literal["answer", "action"] | None]
    apps: NotRequired[list[str] | None]


class Progress(TypedDict):
    stage: Literal["waiting", "reading", "checking", "merging", "saving"]
    rows: int


class KeyChange(TypedDict):
    before: str
    after: str
    answer_before: Json
    answer_after: Json


class Item(TypedDict):
    status: Literal["running", "ready", "rejected", "failed"]
    title: str
    request: str
    test_id: str | None
    detail: str
    suggestion: str | None
    suggestion_criteria: str | None
    progress: Progress | None
    report: ImportReport | None
    change: KeyChange | None
    usage: dict[str, int] | None
    gave_up: bool


class Job(TypedDict):
    id: str
    project: str
    kind: str
    status: Literal["running", "done"]
    items: list[Item]
    counts: dict[str, int]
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
    created_at: str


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
    derived: bool


class Step(TypedDict):
    tool: str
    arguments: dict[str, Json]


class Call(TypedDict):
    number: int
    tool: str
    arguments: Json
    result: Json
    failed: bool
    fault: str | None
    changes: list[Change]
    route: str
    also: list[Step]
    not_served: bool


class Trial(TypedDict):
    name: str
    verdict: Verdict
    held: bool
    reason: str


class Proof(TypedDict):
    name: str
    held: bool
    detail: str
    trials: list[Trial]


class Reading(TypedDict):
    words: str
    meaning: str


class Performance(TypedDict):
    answer: Json
    changes: list[Change]
    calls: list[Call]


class _Judged(TypedDict):
    text: str
    outcome: str
    expected: str
    found: str
    call: int | None


class ProvedRow(_Judged):
    row_class: str


class Attempt(Performance):
    rows: list[ProvedRow]


class Opinion(TypedDict):
    agreed: bool
    detail: str


class Review(Described, Attempt):
    """The answer, changes and calls are the reference's."""

    criteria: str | None
    expected: str
    readings: list[Reading]
    left_open: list[str]
    mistake: str
    near_miss: Attempt
    proofs: list[Proof]
    faults: list[Fault]
    hard_because: list[str]
    writer: str
    code: str
    broken: str | None
    expected_template: str
    key: Json
    repairs: int
    opinion: Opinion | None
    usage: dict[str, int] | None


class Version(TypedDict):
    number: int
    cause: str
    created_at: str
    differences: list[Difference]


class Started(TypedDict):
    """All that an agent is told."""

    id: str
    label: str
    prompt: str
    kind: Kind
    answer_format: dict[str, Json]
    now: str
    me: str | None
    persona: str
    policy: str
    token: str
    mcp_url: str
    apps: dict[str, dict[str, str]]
    expires_at: str


class Tool(TypedDict):
    name: str
    description: str
    inputSchema: dict[str, Json]


class Ending(TypedDict, total=False):
    answer: Json
    usage: dict[str, Json] | None
    void: str | None
    timed_out: bool
    interrupted: bool
    output: str
    loop: dict[str, Json]


class Startable(TypedDict):
    name: str
    version: str
    has_policy: bool


class Accepted(TypedDict):
    id: str
    status: str


_Classed = TypedDict("_Classed", {"class": str})


class Row(_Judged, _Classed):
    detail: str


class RunSummary(TypedDict):
    id: str
    label: str
    project: str
    test: str
    test_version: int
    title: str
    agent: str
    batch: str | None
    round: int
    status: Literal["running", "scoring", "done"]
    verdict: Verdict | None
    call_count: int
    seconds: float | None
    tokens: int | None
    cost: float | None
    created_at: str
    release: str | None
    arm: str | None
    handle: str | None


class RunReport(RunSummary, Performance):
    prompt: str
    reason: str
    rows: list[Row]
    documents_served: int
    usage: dict[str, Json] | None
    output: str
    terminal: str | None
    loop: dict[str, Json] | None
    """If the kernel drives its agent: `events`, `dropped` and `permissions`, live."""


class Tally(TypedDict):
    passed: int
    measured: int


class Rate(Tally):
    total: int
    pass_rate: float | None
    interval: list[float] | None


class Totals(Rate):
    failed: int
    void: int
    missing: int
    pass_k: dict[str, float]
    calls: int
    seconds: float
    tokens: int | None
    cost: float | None
    usage_reported: int


class Cell(RunSummary):
    reason: str


class Line(Tally):
    test: str
    title: str
    runs: list[Cell | None]
    version: int
    origin: str
    request: str


class Slot(TypedDict):
    test: str
    round: int


class Batch(TypedDict):
    id: str
    project: str
    agent: str
    repeat: int
    timeout: float
    status: Literal["running", "incomplete", "done"]
    summary: Totals
    tests: list[Line]
    pending: list[Slot]
    driven: bool
    created_at: str
    retried: list[Cell]


class BatchSummary(Tally):
    id: str
    agent: str
    created_at: str
    total: int


class Gate(TypedDict):
    green: bool
    reasons: list[str]


class Score(Rate):
    agent: str


class Paired(TypedDict):
    test: str
    title: str
    movement: Literal["broke", "fixed", "flaky", "still_fails", "still_passes"]
    before: Tally
    after: Tally
    version: int


class Comparison(TypedDict):
    before: Score
    after: Score
    tests: list[Paired]
    fixed: list[str]
    broke: list[str]
    flaky: list[str]
    left_out: int
    p_value: float | None
    significant: bool
    conclusion: str
    better: int
    worse: int
    counts: dict[str, int]
