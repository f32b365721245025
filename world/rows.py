"""The records of one table in a snapshot: never changed, read when first needed, indexed."""

import hashlib
import json
import zlib
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property

from world.schema import Field, Table, Type
from world.values import Json, Record, fold

_FOLDED = {Type.TEXT, Type.PROSE, Type.EMAIL, Type.CHOICE}


def index_keys(field: Field, value: Json) -> list[Hashable]:
    """What a value, or each of a list of values, is looked up by. Text is matched folded."""
    values = value if isinstance(value, list | tuple | set) else [value]
    if field.type in _FOLDED:
        return [fold(each) if isinstance(each, str) else each for each in values]
    return list(values)


class Rows:
    def __init__(self, table: Table, records: Iterable[Record] = ()) -> None:
        held = [table.record(record) for record in records]
        self.table = table
        self.count = len(held)
        self._load: Callable[[], list[Record]] = lambda: held
        self._indexes: dict[str, dict[Hashable, list[int]]] = {}

    @classmethod
    def stored(cls, table: Table, digest: str, count: int, fetch: Callable[[], bytes]) -> "Rows":
        """Rows that `pack` wrote. `fetch` is called when a record is first asked for."""
        rows = cls(table)
        rows.count, rows.digest = count, digest
        rows._load = lambda: _unpack(table, fetch())
        return rows

    @cached_property
    def records(self) -> list[Record]:
        return self._load()

    @cached_property
    def positions(self) -> dict[str, int]:
        return {record["id"]: position for position, record in enumerate(self.records)}

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self._as_json()).hexdigest()

    def pack(self) -> bytes:
        return zlib.compress(self._as_json(), level=1)

    def get(self, id: str) -> Record | None:
        position = self.positions.get(id)
        return None if position is None else self.records[position]

    def index(self, name: str) -> dict[Hashable, list[int]]:
        """The positions of the records that hold each value of a field."""
        if name not in self._indexes:
            field = self.table.by_name[name]
            index: dict[Hashable, list[int]] = {}
            for position, record in enumerate(self.records):
                for key in index_keys(field, record[name]):
                    index.setdefault(key, []).append(position)
            self._indexes[name] = index
        return self._indexes[name]

    def new_id(self, made: int = 0) -> str:
        """The id of a new record, when `made` others were made before it."""
        number, width = self._highest
        return self.table.id_prefix + str(number + made + 1).zfill(width)

    @cached_property
    def _highest(self) -> tuple[int, int]:
        tails = (id.removeprefix(self.table.id_prefix) for id in self.positions)
        numbers = ((int(t), len(t)) for t in tails if t.isascii() and t.isdigit() and len(t) < 40)
        return max(numbers, default=(self.table.first_id - 1, 0))

    def _as_json(self) -> bytes:
        rows = [list(record.values()) for record in self.records]
        return json.dumps([list(self.table.by_name), rows], separators=(",", ":")).encode()


def _unpack(table: Table, packed: bytes) -> list[Record]:
    names, rows = json.loads(zlib.decompress(packed))
    records = [dict(zip(names, row, strict=True)) for row in rows]
    # An app may have gained fields since these rows were stored.
    return records if names == list(table.by_name) else [table.record(r) for r in records]
