"""What Claude is told must be true."""

import re
from dataclasses import replace

import pytest

from scenarios import demo
from scoring import sandbox
from scoring.prover import prove
from tests.messages_rules import MODELS
from tests.scoring.shop import SHOP
from world.catalog import tools_of
from writers.claude import briefing, settings
from writers.claude.forms import Submit
from writers.claude.submission import draft_of
from writers.writer import Company, Request


@pytest.mark.parametrize("example", briefing.examples(), ids=lambda each: each["submit"]["title"])
def test_each_worked_example_is_proved(example):
    draft = draft_of(Submit.filled(example["submit"]), Request(example["request"]), SHOP)
    evidence = prove(draft, SHOP)
    assert evidence.held, evidence.objections
    assert "{" not in evidence.expected


def test_it_shows_every_public_signature_of_the_library_and_no_body():
    craft, _ = briefing.for_writer(Company(SHOP))
    signatures = re.findall(r"def [a-z].*:$", sandbox.PRELUDE, re.MULTILINE)
    assert len(signatures) > 25
    assert [each for each in signatures if each not in craft] == []
    assert "_ask" not in craft
    assert not re.search(r"\$[a-z]", craft)


def test_it_shows_the_tables_the_tools_the_clock_and_the_policy_but_no_record():
    snapshot = demo.build()
    _, project = briefing.for_writer(Company(snapshot, demo.POLICY))
    for shown in (*snapshot.tables, *tools_of(snapshot, snapshot.apps), demo.POLICY, "a Friday"):
        assert shown in project
    assert "status (new|open|pending|hold|solved|closed)" in project
    assert not any(user["name"] in project for user in snapshot.rows("zendesk.users").records)


def test_the_default_model_is_one_of_the_sdks():
    assert settings.MODEL in MODELS


def test_what_it_says_works_in_the_sandbox_does():
    code = """
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

@dataclass
class Day:
    text: str

def look(data):
    match Counter("aab").most_common(1):
        case [(letter, _)]:
            day = Day(str(datetime.fromisoformat(data.now) - timedelta(days=1))[:10])
            return [letter, day.text, Decimal("1.10"), re.sub("a", "b", json.dumps("a"))]
"""
    found = sandbox.run(code, "look(Data(_now, _me))", SHOP, {})
    assert found == ["a", "2026-03-12", "1.10", '"b"']


def test_the_second_opinion_knows_for_whom_it_acts():
    (system,) = briefing.for_agent(Company(replace(SHOP, me="ada@example.com")))
    assert "ada@example.com" in system
