"""The companies that requests are written against, and a way to ask."""

import csv

import pytest

from benchmarks.datasets import OFFICE
from scenarios.demo import build
from world.reading import Upload, read
from world.snapshot import Snapshot
from writers.builtin import BuiltinWriter
from writers.loop import Ready, write
from writers.writer import Company, Request


def ask(snapshot, text, criteria=None):
    return write(BuiltinWriter(), Request(text, criteria), Company(snapshot))


def ready(snapshot, text, criteria=None):
    result = ask(snapshot, text, criteria)
    assert isinstance(result, Ready), result
    return result


def answer(result):
    """The reference's answer, as a set of plain strings."""
    values = result.evidence.reference.attempt.answer.values()
    return {plain(each) for value in values for each in (value if type(value) is list else [value])}


def plain(value):
    return f"{value:.2f}" if type(value) in (int, float) else str(value)


def writes(result):
    return [each for call in result.evidence.reference.attempt.calls for each in call.own_writes]


def lines(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def imported(folder, now, **apps):
    snapshot = Snapshot(now)
    for name, app in apps.items():
        path = folder / f"{name}.csv"
        snapshot = read(snapshot, Upload(path.name, path.read_bytes(), app)).snapshot
    return snapshot


@pytest.fixture(scope="session")
def support(samples):
    apps = {"tickets": "zendesk", "channels": "slack", "orders": "shopify"}
    return imported(samples / "support", "2026-03-13T12:00:00Z", **apps)


@pytest.fixture(scope="session")
def retail(samples):
    apps = {"customers": "shopify", "orders": "shopify"}
    return imported(samples / "retail", "2026-03-13T12:00:00Z", **apps)


@pytest.fixture(scope="session")
def office(samples):
    return OFFICE.snapshot()


@pytest.fixture(scope="session")
def company():
    return build()
