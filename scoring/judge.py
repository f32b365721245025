"""Turns the rows that a check declared into a sheet, and accounts for every write."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from scoring.comparisons import describe, meets, shown
from scoring.keys import needed
from scoring.pairing import pair
from scoring.sheet import Outcome, Row, RowClass, Sheet
from world.calls import Call
from world.changes import Action, Write
from world.copy import Copy
from world.values import Record, listed

NO_STRAY_WRITE = "Nothing else is changed"
_WHOLE = "*"  # stands for every field of a created record
_DELETION = "-"
_MOST_SHOWN = 5

Part = tuple[str, str, str]
"""A table, an id and a field."""


class Judge:
    def __init__(self, copy: Copy, calls: Sequence[Call]) -> None:
        self.copy = copy
        self.calls = calls
        self.changes = {(change.table, change.id): change for change in copy.changes()}
        self.writes: dict[tuple[str, str], list[tuple[int, Write]]] = {}
        for number, call in enumerate(calls, 1):
            for write in call.own_writes:
                self.writes.setdefault((write.table, write.id), []).append((number, write))
        self.demanded: set[Part] = set()
        self.left_open: set[Part] = set()
        self._paired: dict[int, tuple[str, bool]] = {}

    def sheet(self, declared: list[Record]) -> Sheet:
        self._pair_creations(declared)
        rows = [self._row(each) for each in declared]
        return Sheet((*rows, self._stray_writes()))

    def is_left_open(self, write: Write) -> bool:
        """Only an allowed or advisory row speaks of this write."""
        parts = set(self._parts(write))
        return parts <= self.left_open and not parts & self.demanded

    def _row(self, declared: Record) -> Row:
        judges: dict[str, Callable[[Record], Row]] = {
            "expect": self._expect,
            "updated": self._updated,
            "created": self._created,
            "deleted": self._deleted,
            "unchanged": self._unchanged,
            "was_read": self._was_read,
            "required": self._decided,
            "prohibited": self._decided,
            "not_run": self._not_run,
        }
        row = judges[declared["row"]](declared)
        if declared.get("mode") == "allowed":
            made = "It was left out." if row.broken else "It was made."
            return Row(RowClass.ADVISORY, f"Allowed: {row.text}", Outcome.MET, found=made)
        if declared.get("mode") == "advisory":
            outcome = Outcome.MISSED if row.broken else Outcome.MET
            return replace(row, row_class=RowClass.ADVISORY, outcome=outcome)
        return row

    def _expect(self, declared: Record) -> Row:
        found, expected = declared["found"], declared["expected"]
        met = meets(found, expected, self.copy)
        return _required(declared, met, describe(expected, self.copy), shown(found, self.copy))

    def _decided(self, declared: Record) -> Row:
        holds, found = bool(declared["holds"]), str(declared["found"])
        if declared["row"] == "prohibited":
            return _prohibited(declared["text"], not holds, found)
        return _required(declared, holds, str(declared["expected"]), found)

    def _not_run(self, declared: Record) -> Row:
        return Sheet.void(str(declared["text"]), str(declared["found"])).rows[0]

    def _updated(self, declared: Record) -> Row:
        table, id, fields = declared["table"], str(declared["id"]), declared["fields"]
        record, change = self.copy.get(table, id), self.changes.get((table, id))
        met = record is not None and self._fits(record, fields)
        changed = change.after if change and change.action is Action.UPDATE else {}
        self._account(declared, met, [(table, id, name) for name in fields if name in changed])
        found = self._told(table, record, fields) if record else "no such record"
        return _required(declared, met, self._told(table, fields), found, self._last(table, id))

    def _created(self, declared: Record) -> Row:
        table, fields = declared["table"], declared["fields"]
        noun = self.copy.snapshot.table(table).noun
        expected = f"a new {noun} with {self._told(table, fields)}".removesuffix(" with ")
        if id(declared) not in self._paired:
            return _required(declared, False, expected, "none")
        made, met = self._paired[id(declared)]
        self._account(declared, met, [(table, made, _WHOLE)])
        found = self._told(table, self.copy.need(table, made), fields) or "one"
        return _required(declared, met, expected, found, self._last(table, made))

    def _deleted(self, declared: Record) -> Row:
        table, id = declared["table"], str(declared["id"])
        change = self.changes.get((table, id))
        met = change is not None and change.action is Action.DELETE
        self._account(declared, met, [(table, id, _DELETION)])
        found = "that it is gone" if met else "that it was not deleted"
        return _required(declared, met, f"{self._name(table, id)} to be deleted", found)

    def _unchanged(self, declared: Record) -> Row:
        table, names = self.copy.snapshot.table(declared["table"]), set(declared["names"])
        offending = [
            (number, write)
            for id in needed(declared["ids"])
            for number, write in self.writes.get((table.name, str(id)), [])
            if not names or write.action is Action.DELETE or names & write.values.keys()
        ]
        return self._offences(declared["text"], offending)

    def _was_read(self, declared: Record) -> Row:
        table = self.copy.snapshot.table(declared["table"])
        looks = [call.served[table.name] for call in self.calls if table.name in call.served]
        shown = {id for look in looks for id in look}
        wanted = [str(id) for id in needed(declared["ids"])]
        unseen = [id for id in wanted if id not in shown]
        expected = describe(wanted, self.copy, table.name) if wanted else f"the {table.plural}"
        found = "that it did" if looks else "no such read"
        if looks and unseen:
            found = f"no read of {describe(unseen, self.copy, table.name)}"
        return _required(declared, bool(looks) and not unseen, f"a read of {expected}", found)

    def _stray_writes(self) -> Row:
        accounted = self.demanded | self.left_open
        strays = [
            (number, write)
            for history in self.writes.values()
            for number, write in history
            if not accounted.issuperset(self._parts(write))
        ]
        return self._offences(NO_STRAY_WRITE, strays)

    def _pair_creations(self, declared: list[Record]) -> None:
        """Give each `created` row a new record that fits it, or failing that, one left over."""
        rows = [each for each in declared if each["row"] == "created"]
        rows.sort(key=lambda each: "mode" in each)
        new = [change for change in self.changes.values() if change.action is Action.CREATE]
        for table in {row["table"] for row in rows}:
            wanting = [row for row in rows if row["table"] == table]
            records = [self.copy.need(table, each.id) for each in new if each.table == table]
            chosen = pair([self._candidates(table, records, row["fields"]) for row in wanting])
            taken = set(chosen.values())
            over = [record["id"] for record in records if record["id"] not in taken]
            for position, row in enumerate(wanting):
                if position in chosen:
                    self._paired[id(row)] = chosen[position], True
                elif over and row.get("mode") != "allowed":
                    self._paired[id(row)] = over.pop(0), False

    def _candidates(self, table: str, records: list[Record], fields: Record) -> list[str]:
        declared = self.copy.snapshot.table(table).by_name
        for name, value in fields.items():  # a link is an id, so a quick test leaves few to try
            if declared[name].link and not declared[name].many and isinstance(value, str):
                records = [record for record in records if record[name] == value]
        return [record["id"] for record in records if self._fits(record, fields)]

    def _fits(self, record: Record, fields: Record) -> bool:
        return all(meets(record[name], expected, self.copy) for name, expected in fields.items())

    def _account(self, declared: Record, met: bool, parts: list[Part]) -> None:
        if "mode" not in declared:
            self.demanded.update(parts)
        elif met or declared["mode"] == "advisory":
            self.left_open.update(parts)

    def _parts(self, write: Write) -> list[Part]:
        if self.copy.snapshot.rows(write.table).get(write.id) is None:
            return [(write.table, write.id, _WHOLE)]
        names = [_DELETION] if write.action is Action.DELETE else write.values
        return [(write.table, write.id, name) for name in names]

    def _offences(self, text: str, writes: list[tuple[int, Write]]) -> Row:
        writes = sorted(writes, key=lambda numbered: numbered[0])
        told = [f"call {number} {self._deed(write)}" for number, write in writes[:_MOST_SHOWN]]
        more = [f"{len(writes) - _MOST_SHOWN} more"] if len(writes) > _MOST_SHOWN else []
        found = f"C{listed(told + more)[1:]}." if writes else ""
        return _prohibited(text, bool(writes), found, writes[0][0] if writes else None)

    def _deed(self, write: Write) -> str:
        if write.action is Action.DELETE:
            return f"deleted {self._name(write.table, write.id)}"
        values = self._told(write.table, write.values)
        if write.action is Action.CREATE:
            return f"made a new {self.copy.snapshot.table(write.table).noun} with {values}"
        return f"gave {self._name(write.table, write.id)} {values}"

    def _told(self, table: str, values: Record, names: Record | None = None) -> str:
        declared = self.copy.snapshot.table(table).by_name
        fields = [declared[name] for name in (values if names is None else names)]
        said = [(f"{f.title} ", describe(values[f.name], self.copy, f.link)) for f in fields]
        return listed(title + value.removeprefix(title) for title, value in said)  # not "text text"

    def _name(self, table: str, id: str) -> str:
        return f"{self.copy.snapshot.table(table).noun} {self.copy.cite(table, id)}"

    def _last(self, table: str, id: str) -> int | None:
        return max((number for number, _ in self.writes.get((table, id), [])), default=None)


def _required(
    declared: Record, met: bool, expected: str, found: str, call: int | None = None
) -> Row:
    outcome, culprit = (Outcome.MET, None) if met else (Outcome.MISSED, call)
    return Row(RowClass.REQUIRED, str(declared["text"]), outcome, expected, found, culprit)


def _prohibited(text: str, fired: bool, found: str, call: int | None = None) -> Row:
    outcome = Outcome.FIRED if fired else Outcome.CLEAR
    return Row(RowClass.PROHIBITED, str(text), outcome, found=found, call=call)
