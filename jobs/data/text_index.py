"""Finds the records that hold some words, or parts of words, without reading the whole table."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from weakref import WeakKeyDictionary

from world.copy import Copy
from world.snapshot import Snapshot
from world.values import fold

_BLOCK = 128


class TextIndex:
    """For every three letters in a row, a bit for each block of records that has them."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)
        self._blocks: dict[tuple[str, str, str], int] = {}
        for block, start in enumerate(range(0, len(self._texts), _BLOCK)):
            words = set(" ".join(self._texts[start : start + _BLOCK]).split())
            for letters in _threes(" ".join(words)):
                self._blocks[letters] = self._blocks.get(letters, 0) | 1 << block

    def find(self, words: Sequence[str], start: int = 0) -> Iterator[int]:
        """The positions, from `start` on, of the texts that hold every word."""
        count = len(self._texts)
        blocks = (1 << count // _BLOCK + 1) - 1
        for letters in set().union(*map(_threes, words)):
            blocks &= self._blocks.get(letters, 0)
        for block, bit in enumerate(reversed(f"{blocks:b}")):
            if bit == "1":
                places = range(max(block * _BLOCK, start), min((block + 1) * _BLOCK, count))
                found: Iterable[int] = places
                for word in words:
                    found = [place for place in found if word in self._texts[place]]
                yield from found


_made = WeakKeyDictionary[Snapshot, dict[str, TextIndex]]()
_making = threading.Lock()


def of(data: Snapshot, table: str) -> TextIndex:
    """Made at a table's first search, and once only, though each key that is typed sends one."""
    made = _made.setdefault(data, {})
    if table not in made:
        with _making:
            if table not in made:
                made[table] = TextIndex(_texts(data, table))
    return made[table]


def _texts(data: Snapshot, table: str) -> Iterator[str]:
    """Each record's values, with the names of the records that it links to."""
    rows, copy = data.rows(table), Copy(data)
    links = [field for field in rows.table.fields if field.link and not field.many]
    for record in rows.records:
        values = [str(value) for value in record.values() if value]
        names = [copy.cite(field.link, record[field.name]) for field in links if record[field.name]]
        yield fold(" ".join([rows.table.cite(record), *values, *names]))


def _threes(text: str) -> set[tuple[str, str, str]]:
    return set(zip(text, text[1:], text[2:], strict=False))
