"""The tables as an import changes them. The snapshot itself is never touched."""

from collections.abc import Mapping

from world import catalog
from world.reading.staged import Staged
from world.schema import Field, Table
from world.snapshot import Snapshot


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
