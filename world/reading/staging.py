"""The tables as an import changes them. The snapshot itself is never touched."""

from collections.abc import Iterable, Iterator, Mapping

from world import catalog
from world.rows import Rows
from world.schema import Field, Table, Type
from world.snapshot import Snapshot
from world.values import Record, fold


class Staged:
    """One table. A record keeps its place when it changes, even when it gets another id."""

    def __init__(self, rows: Rows, table: Table) -> None:
        self.table = table
        self.before = rows
        self._was = _widened(rows, table)
        self._records: list[Record | None] = list(self._was)
        self._places = dict(rows.positions)
        self._blank = table.record({})
        self._indexes: dict[str, dict[str, dict[str, None]]] = {}
        self._with_new_parts: set[int] = set()
        # Never below `first_id`: the id just after a file's own may be in its next export.
        self._highest = (table.first_id - 1, 0)
        self.reserve(self._places)

    def __iter__(self) -> Iterator[Record]:
        return (record for record in self._records if record)

    @property
    def count(self) -> int:
        return len(self._places)

    def get(self, id: str) -> Record | None:
        place = self._places.get(id)
        return None if place is None else self._records[place]

    def find(self, name: str, value: str) -> list[Record]:
        """The records that hold this text in a field, whatever its case and accents."""
        if name not in self._indexes:
            self._indexes[name] = {}
            for record in self:
                self._enter(name, record)
        return [self._need(id) for id in self._indexes[name].get(self._key(name, value), ())]

    def is_new(self, id: str) -> bool:
        return self._places[id] >= len(self._was)

    def reserve(self, ids: Iterable[str]) -> None:
        """Number new records after these."""
        tails = (id.removeprefix(self.table.id_prefix) for id in ids)
        numbers = [(int(t), len(t)) for t in tails if t.isascii() and t.isdigit() and len(t) < 40]
        self._highest = max([self._highest, *numbers])

    def add(self, values: Record) -> Record:
        record = {**self._blank, **values, "id": values.get("id") or self._new_id()}
        self._places[record["id"]] = len(self._records)
        self._records.append(record)
        for name in self._indexes:
            self._enter(name, record)
        return record

    def update(self, id: str, values: Record) -> Record:
        old = self._need(id)
        if values.items() <= old.items():
            return old
        record = {**old, **values}
        self._places[record["id"]] = place = self._places.pop(id)
        self._records[place] = record
        for name in self._indexes:
            if record[name] != old[name] or record["id"] != id:
                self._leave(name, old)
                self._enter(name, record)
        return record

    def remove(self, id: str) -> None:
        for name in self._indexes:
            self._leave(name, self._need(id))
        self._records[self._places.pop(id)] = None

    def note_new_parts(self, id: str) -> None:
        self._with_new_parts.add(self._places[id])

    @property
    def added(self) -> int:
        return sum(1 for record in self._records[len(self._was) :] if record)

    @property
    def updated(self) -> int:
        pairs = enumerate(zip(self._was, self._records, strict=False))
        return sum(
            1 for at, (was, now) in pairs if now and (was != now or at in self._with_new_parts)
        )

    @property
    def removed(self) -> int:
        return self._records[: len(self._was)].count(None)

    def rows(self) -> Rows:
        same = self.table == self.before.table and self._records == self._was
        return self.before if same else Rows(self.table, self)

    def _need(self, id: str) -> Record:
        record = self._records[self._places[id]]
        assert record
        return record

    def _new_id(self) -> str:
        number, width = self._highest
        self._highest = (number + 1, width)
        return self.table.id_prefix + str(number + 1).zfill(width)

    def _key(self, name: str, value: object) -> str:
        return str(value) if self.table.by_name[name].link else fold(str(value))

    def _enter(self, name: str, record: Record) -> None:
        if record[name] is not None:
            self._indexes[name].setdefault(self._key(name, record[name]), {})[record["id"]] = None

    def _leave(self, name: str, record: Record) -> None:
        if record[name] is not None:
            del self._indexes[name][self._key(name, record[name])][record["id"]]


class Staging:
    def __init__(self, snapshot: Snapshot, *tables: Table) -> None:
        """`tables` have the fields that they have learned from the file. The first is its own."""
        self.start = snapshot
        self.tables = {t.name: Staged(snapshot.rows(t.name), t) for t in tables}
        self.own = self.tables[tables[0].name]
        self.warnings: list[str] = []

    def __getitem__(self, name: str) -> Staged:
        if name not in self.tables:
            rows = self.start.rows(name)
            self.tables[name] = Staged(rows, rows.table)
        return self.tables[name]

    def links_to(self, name: str) -> list[tuple[Staged, Field]]:
        tables = {n: rows.table for n, rows in self.start.tables.items()}
        tables |= {n: staged.table for n, staged in self.tables.items()}
        return [(self[n], f) for n, table in tables.items() for f in table.fields if f.link == name]

    def relink(self, name: str, moved: Mapping[str, str]) -> None:
        """Make links follow records that have got other ids."""
        for staged, link in self.links_to(name) if moved else ():
            for record in list(staged):
                old = record[link.name]
                new = [moved.get(id, id) for id in old] if link.many else moved.get(old, old)
                if new != old:
                    staged.update(record["id"], {link.name: new})

    def snapshot(self) -> Snapshot:
        return catalog.extend(self.start, *(staged.rows() for staged in self.tables.values()))


def _widened(rows: Rows, table: Table) -> list[Record]:
    """The records as a table holds them whose learned fields have been added to or changed."""
    if table == rows.table:
        return rows.records
    records = [table.record(record) for record in rows.records]
    for field in table.fields:
        was = rows.table.by_name.get(field.name, field)
        for record in records if (was.type, was.many) != (field.type, field.many) else ():
            value = record[field.name]
            if value in (None, []):
                record[field.name] = field.blank()
            elif not was.many:
                text = f"{value}T00:00:00Z" if field.type is Type.TIME else str(value)
                record[field.name] = [text] if field.many else text
    return records
