"""Calls a test's four functions, giving each only what it may see."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from scoring import careful, sandbox
from scoring.draft import Draft
from scoring.evidence import Attempt
from scoring.sandbox import CodeError
from world.calls import Call, CallLog
from world.copy import Copy
from world.refusal import Refusal
from world.snapshot import Snapshot
from world.values import Json, Record, listed


class Reader:
    """Serves `data.rows` from the test's own apps, and notes which tables were asked for."""

    def __init__(self, copy: Copy, apps: Sequence[str]) -> None:
        self.copy = copy
        self.apps = apps
        self.tables: dict[str, None] = {}

    def rows(self, table: str, fields: list[str], where: Record) -> Sequence[Record]:
        declared = self.copy.snapshot.table(table)
        if declared.app not in self.apps:
            fix = f"Add {declared.app} to the test's apps."
            raise Refusal("unknown_table", f"{table} is outside this test.", fix)
        if unknown := [name for name in fields if name not in declared.by_name]:
            fix = f"Use {listed(declared.by_name, 'or')}."
            raise Refusal("unknown_field", f"{table} has no field {unknown[0]!r}.", fix)
        self.tables[table] = None
        found = self.copy.rows(table, **where)
        return [{name: record[name] for name in fields} for record in found] if fields else found


def key(draft: Draft, reader: Reader) -> Record:
    host = {"rows": reader.rows}
    found = sandbox.run(draft.code, "key(Data(_now, _me))", reader.copy.snapshot, host)
    if not isinstance(found, dict):
        raise CodeError("It must return a dict.")
    return found


def check(draft: Draft, key: Record, copy: Copy, calls: Sequence[Call], answer: Json) -> Json:
    shown = ("tool", "arguments", "result", "failed")
    by_tool = [each for call in calls for each in call.by_tool()]
    host: sandbox.Host = {
        "rows": Reader(copy, draft.apps).rows,
        "changes": lambda: [asdict(change) for change in copy.changes()],
        "calls": lambda: [{name: getattr(call, name) for name in shown} for call in by_tool],
    }
    call = "check(_key, Run(_answer, Data(_now, _me)))"
    return sandbox.run(draft.code, call, copy.snapshot, host, _key=key, _answer=answer)


def attempt(draft: Draft, function: str, snapshot: Snapshot) -> tuple[Attempt, str | None]:
    """Run `reference` or `near_miss` in a fresh copy, with the test's faults on.

    Also returns the error that ended it early, if one did.
    """
    log = CallLog(snapshot, draft.apps, draft.faults)
    host: sandbox.Host = {
        "call": partial(careful.call, log),
        "all": partial(careful.all_pages, log),
    }
    try:
        answer = sandbox.run(draft.code, f"{function}(Tools(_now, _me))", snapshot, host)
    except CodeError as error:
        return Attempt(tuple(log.calls)), str(error)
    return Attempt(tuple(log.calls), answer), None
