"""How far an import has got, for whoever is watching it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

T = TypeVar("T")

_STRIDE = 1000


class Stage(StrEnum):
    WAITING = "waiting"
    READING = "reading"
    CHECKING = "checking"
    MERGING = "merging"
    SAVING = "saving"


@dataclass(frozen=True)
class Progress:
    stage: Stage = Stage.WAITING
    rows: int = 0
    """How many of the file's have been read."""


_watcher = ContextVar[Callable[[Progress], None] | None]("watcher", default=None)


@contextmanager
def watched(watcher: Callable[[Progress], None]) -> Iterator[None]:
    """It hears of the reading done inside the block, and can stop that by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def note(stage: Stage, rows: int) -> None:
    if watcher := _watcher.get():
        watcher(Progress(stage, rows))


def counting(rows: Iterable[T]) -> Iterator[T]:
    for count, row in enumerate(rows):
        if not count % _STRIDE:
            note(Stage.READING, count)
        yield row
