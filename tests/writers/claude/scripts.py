"""Replies for the stand-in to give, and a way to run the writer against them."""

from dataclasses import asdict

from tests.messages_api import MessagesApi, results, says, uses
from tests.scoring.shop import SHOP, SPEND
from writers import loop
from writers.claude import ClaudeWriter
from writers.writer import Company, Request

COMPANY = Company(SHOP, "Refunds need a reason.")
RIGHT = says('She paid this.\n```json\n{"paid": 1000, "orders": ["AK-1", "AK-2"]}\n```')
WRONG = says('{"paid": 1080, "orders": ["AK-1", "AK-2", "AK-3"]}')


def submits(draft=SPEND, **changes):
    form = {name: getattr(draft, name) for name in ("title", "kind", "apps", "code", "expected")}
    form |= {"mistake": "It forgets something.", "readings": list(map(asdict, draft.readings))}
    if draft.kind == "answer":
        form["answer_format"] = draft.answer_format
    return uses("submit", **form | changes)


def written(*script, request=None, company=COMPANY, **settings):
    """The result, and the stand-in, which must have found every request well formed."""
    with MessagesApi(script) as api:
        writer = ClaudeWriter(api.environment | settings)
        result = loop.write(writer, request or Request(SPEND.request), company)
    if not {"ANTHROPIC_API_KEY", "ANSWERKEY_MODEL"} & set(settings):
        assert api.refused == []
    return result, api


def heard(api, turn):
    """The tool results that Claude was given before this turn, counted from 0."""
    return [result["content"] for result in results(api.requests[turn])]
