"""Writes the samples' requests through a server, and counts right, not kept and kept wrong.

With ANTHROPIC_API_KEY set, Claude writes them, on the hosted API and at that key's cost.
"""

import argparse
import os
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from enum import StrEnum

from benchmarks.datasets import OFFICE, RETAIL, SUPPORT, Sample
from benchmarks.disputed import DISPUTED
from jobs.authoring.orders import MOST_REQUESTS
from scoring.comparisons import equal
from scoring.keys import leaves, needed
from scoring.spelling import mentioned
from tests.deployment import Deployment
from world.values import Json, Record

SAMPLES = {sample.name: sample for sample in (SUPPORT, RETAIL, OFFICE)}


class Mark(StrEnum):
    RIGHT = "right"
    NOT_KEPT = "not kept"
    KEPT_WRONG = "kept wrong"
    DISPUTED = "disputed"
    """It differs from a recorded outcome that is listed as wrong, or as open to two readings."""


def marks(server: Deployment, sample: Sample) -> Iterator[tuple[Record, Mark, Record]]:
    """Each line of the sample, how it came out, and its item."""
    project, lines = sample.project(server), sample.lines()
    for start in range(0, len(lines), MOST_REQUESTS):
        chunk = lines[start : start + MOST_REQUESTS]
        requests = [{"text": line["request"], "criteria": line.get("criteria")} for line in chunk]
        for line, item in zip(chunk, server.write(project, *requests, seconds=3600), strict=True):
            review = server.review(project, item["test_id"]) if item["status"] == "ready" else None
            mark = _mark(line, item["status"], review)
            listed = lines.index(line) + 1 in DISPUTED.get(sample.name, {})
            yield line, Mark.DISPUTED if listed and mark is not Mark.RIGHT else mark, item


def _mark(line: Record, status: str, review: Record | None) -> Mark:
    if review is None:
        rejection = "rejected" in line or line.get("changes") == []
        right = "not_ready" in line or (rejection and status == "rejected")
        return Mark.RIGHT if right else Mark.NOT_KEPT
    if "answer" in line:
        right = _same_answer(line["answer"], review["answer"], review["key"])
    else:
        right = "changes" in line and _same_changes(line["changes"], review["changes"])
    return Mark.RIGHT if right else Mark.KEPT_WRONG


def _same_answer(wanted: list[Json], answer: Json, key: Record) -> bool:
    """It holds the values, and the key demands no other item in a list."""
    lists = [needed(value) for value in key.values() if isinstance(value, list)]
    holds = all(any(equal(found, value) for _, found in leaves(answer)) for value in wanted)
    return holds and all(
        any(equal(item, value) for value in wanted) for each in lists for item in each
    )


def _same_changes(wanted: list[Record], changes: list[Record]) -> bool:
    left = list(changes)
    for want in wanted:
        found = next((change for change in left if _is(want, change)), None)
        if found is None:
            return False
        left.remove(found)
    return not left


def _is(want: Record, change: Record) -> bool:
    """The sample describes a change in its own words, so values are compared, and not names."""
    same = all(want[name] in (None, change[name]) for name in ("app", "action", "id"))
    held = [value for _, value in leaves(change["fields"])]
    if {"start", "end"} <= change["fields"].keys():
        start, end = (datetime.fromisoformat(change["fields"][name]) for name in ("start", "end"))
        held.append((end - start).total_seconds() / 60)
    return same and all(
        any(
            mentioned(value, str(each)) if name == "mentions" else equal(value, each)
            for each in held
        )
        for name, value in leaves(want["fields"])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", metavar="SAMPLE", help=", ".join(SAMPLES))
    names = parser.parse_args().samples or list(SAMPLES)
    if unknown := set(names) - SAMPLES.keys():
        parser.error(f"There is no sample {unknown.pop()}.")
    writer = ("ANTHROPIC_", "ANSWERKEY_WRITER", "ANSWERKEY_MODEL", "ANSWERKEY_CLAUDE_")
    settings = {name: value for name, value in os.environ.items() if name.startswith(writer)}
    rows = []
    with Deployment(redis=False, workers=2, **settings) as server:
        for name in names:
            counts = Counter[Mark]()
            for line, mark, item in marks(server, SAMPLES[name]):
                counts[mark] += 1
                if mark is not Mark.RIGHT:
                    print(f"{mark}: {line['request']!r}\n    {item['status']}: {item['detail']}")
            rows.append(f"| {name} | " + " | ".join(str(counts[mark]) for mark in Mark) + " |")
    print(
        "| Sample | Right | Not kept | Kept wrong | Disputed |", "|---" * 5 + "|", *rows, sep="\n"
    )


if __name__ == "__main__":
    main()
