"""A project's data at one moment, with its clock. It never changes; an import makes another."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from world.refusal import Refusal
from world.rows import Rows
from world.schema import Table
from world.values import listed


@dataclass(frozen=True, eq=False)
class Snapshot:
    now: str
    me: str | None = None
    """The address of the person for whom agents act."""
    tables: Mapping[str, Rows] = field(default_factory=dict)

    @cached_property
    def apps(self) -> tuple[str, ...]:
        return tuple(sorted({rows.table.app for rows in self.tables.values()}))

    @property
    def my_address(self) -> str:
        """`me` as records hold addresses, or empty."""
        return (self.me or "").lower()

    def rows(self, table: str) -> Rows:
        try:
            return self.tables[table]
        except KeyError:
            fix = f"Use {listed(self.tables, 'or')}." if self.tables else "Add data first."
            raise Refusal("unknown_table", f"There is no table {table!r}.", fix) from None

    def table(self, name: str) -> Table:
        return self.rows(name).table

    def fingerprint(self, apps: Iterable[str]) -> str:
        """A hash that changes when the data of one of these apps does. It loads no records."""
        wanted = set(apps)
        held = (rows for rows in self.tables.values() if rows.table.app in wanted and rows.count)
        parts = sorted(f"{rows.table.name}={rows.digest}" for rows in held)
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]
