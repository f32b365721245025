"""Pairs expected records with created ones, whatever order they were made in."""

from collections import deque
from collections.abc import Sequence


def pair(candidates: Sequence[Sequence[str]]) -> dict[int, str]:
    """As many rows as possible each get a candidate of their own; earlier rows come first."""
    chosen: dict[int, str] = {}
    holder: dict[str, int] = {}
    for row in range(len(candidates)):
        for taker, id in _way_to_a_free_one(row, candidates, holder):
            chosen[taker], holder[id] = id, taker
    return chosen


def _way_to_a_free_one(
    row: int, candidates: Sequence[Sequence[str]], holder: dict[str, int]
) -> list[tuple[int, str]]:
    """The hand-overs by which this row gets a candidate and every other keeps one."""
    ways: deque[tuple[int, list[tuple[int, str]]]] = deque([(row, [])])
    seen: set[str] = set()
    while ways:
        taker, way = ways.popleft()
        for id in candidates[taker]:
            if id not in holder:
                return [*way, (taker, id)]
            if id not in seen:
                seen.add(id)
                ways.append((holder[id], [*way, (taker, id)]))
    return []
