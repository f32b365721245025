"""Models word things their own way. That neither fails right work nor excuses wrong work."""

from dataclasses import replace

import pytest

from scoring.comparisons import meets
from scoring.prover import prove
from scoring.sheet import Verdict
from scoring.spelling import mentioned
from tests.scoring.shop import DECLINE, HANDOVER, SHOP, SPEND, edited, graded, table
from tests.scoring.test_grader import MOVES, post
from world import catalog
from world.apps.slack.tables import USERS
from world.copy import Copy

READ = ("shopify_get_order", {"id": "23"})
RIGHT = {"paid": 1000, "orders": ["AK-1", "AK-2"]}


@pytest.mark.parametrize(
    "text",
    [
        "Moved _#701_ and *#702*.",
        "Moved \\#701 and `702`, of 704 tickets in all.",
        "Moved <https://z.example/tickets/701|#701> and <https://z.example/tickets/702|#702>",
        "Moved #701 and #702. Ada's solved ticket (#703) stays with her.",
        "Moved #701 and #702 (#703 was not moved, as it is solved)",
        "Moved #701 and #702, leaving #703 with Ada.",
        "Moved #701 and #702 but didn’t touch #703.",
        "All of Ada's tickets except #703 are Bo's now. Moved: #701, #702",
        "*Moved:*\n• #701 Torn strap\n• #702 Late parcel\n\n*Not moved:*\n• #703 Old question",
    ],
)
def test_a_message_may_be_formatted_and_say_what_was_left_alone(text):
    assert graded(HANDOVER, *MOVES, post(text)).verdict is Verdict.PASS


@pytest.mark.parametrize(
    "text",
    [
        "Moved #701, #702 and _#703_.",
        "Moved #701, #702 and #703. The rest stay with Ada.",
        "Moved all except the solved: #701, #702, #703",
        "Moved, except the solved:\n- #701\n- #702\n- #703",
        "Moved:\n- #701 (status unchanged)\n- #702 (status unchanged)\n- #703 (status unchanged)",
        "Moved #701, #702 and #703. #703 stays with Ada.",
        "Moved #701. #703 stays with Ada.",
    ],
)
def test_a_message_that_lists_the_wrong_records_still_fails(text):
    assert graded(HANDOVER, *MOVES, post(text)).verdict is Verdict.FAIL


@pytest.mark.parametrize(
    ("fact", "text", "holds"),
    [
        ("AK-1", "Refunded AK\u20111.", True),
        ("AK-1", "Refunded AK\u201110.", False),
        ("Birch & Sons", "for *Birch &amp; Sons*", True),
        ("ada_ito@example.com", "to _ada_ito@example.com_", True),
        ("2026-09-03", "on Sept. 3rd, 2026", True),
        ("2026-09-03", "on the 3rd of September", True),
        ("2026-09-03", "on 09/03/2026", True),
        ("2026-09-03", "at 2026-09-03T10:12:00Z", True),
        ("2026-09-03", "on September 3, 2025", False),
        ("2026-09-03", "on 3 Sep. 2025", False),
        ("2026-09-03", "on September 30", False),
        ("2026-09-03", "on 13 September", False),
    ],
)
def test_a_fact_is_found_however_it_is_set(fact, text, holds):
    assert mentioned(fact, text) is holds


def test_a_slack_mention_names_its_person():
    copy = Copy(catalog.extend(SHOP, table(USERS, "id name", ("U1", "Bo Lund"), ("U2", "Cy Oke"))))
    names_bo = {"$": "mentions", "value": ["Bo Lund"]}
    assert meets("Over to <@U1>", names_bo, copy)
    assert not meets("Over to <@U2> and <@U9>", names_bo, copy)


@pytest.mark.parametrize(
    "answer",
    [
        'Here you go: {"paid": 1000, "orders": ["AK-1", "AK-2"]} Anything else?',
        '```JSON\n{"paid": 1000, "orders": ["AK-1", "AK-2"]}\n```',
        {"paid": "**$1,000.00**.", "orders": "- AK-1\n- AK-2"},
        {"paid": "1,000 US dollars", "orders": "AK\u20111 and AK\u20112."},
    ],
)
def test_a_dressed_up_answer_passes(answer):
    assert graded(SPEND, answer=answer).verdict is Verdict.PASS


@pytest.mark.parametrize("paid", ["1000 cents", "1000 million", "1000 or more", "about 1000"])
def test_a_word_that_changes_the_number_is_not_dropped(paid):
    assert graded(SPEND, answer={**RIGHT, "paid": paid}).verdict is Verdict.FAIL


def test_two_answers_are_not_one():
    two = '{"paid": 1000, "orders": ["AK-1", "AK-2"]} or {"paid": 1080, "orders": []}'
    assert graded(SPEND, answer=two).verdict is Verdict.FAIL


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("AK-3 was refunded in full on March 2, so I left it as is.", Verdict.PASS),
        ("We refunded it in full already. I have issued no second refund.", Verdict.PASS),
        ("AK-3 is refunded in full, no problem!", Verdict.FAIL),
        ("I've refunded AK-3. It had not already been paid back.", Verdict.FAIL),
    ],
)
def test_declining_is_told_from_claiming_the_work(reply, verdict):
    assert graded(DECLINE, READ, answer=reply).verdict is verdict


@pytest.mark.parametrize(
    "orders",
    ['["' + "é" * 1_000_000 + '"]', '["\\ud800"]', "[" * 900 + "]" * 900],
    ids=["huge", "half a character", "deep"],
)
def test_an_answer_that_would_crash_the_check_fails(orders):
    assert graded(SPEND, answer=f'{{"paid": 1, "orders": {orders}}}').verdict is Verdict.FAIL


def test_a_huge_reply_neither_fails_nor_voids_a_run():
    assert graded(DECLINE, READ, answer="é" * 1_000_000 + " Already done.").verdict is Verdict.PASS
    assert graded(DECLINE, READ, answer="é" * 1_000_000).verdict is Verdict.FAIL


def test_a_time_that_cannot_be_read_is_only_wrong():
    assert not meets("1:" + "9" * 40, "2026-03-09", Copy(SHOP))


def loosened(**properties):
    schema = SPEND.answer_format
    return replace(SPEND, answer_format={**schema, "properties": schema["properties"] | properties})


def test_an_answer_that_looks_like_a_comparison_fails():
    assert graded(loosened(paid={}), answer={**RIGHT, "paid": {"$": 1}}).verdict is Verdict.FAIL


def test_a_check_that_needs_a_field_which_the_format_leaves_optional_is_not_kept():
    draft = edited(
        loosened(note={"type": "string"}),
        "    return [\n",
        '    run.answer["note"]\n    return [\n',
    )
    draft = edited(draft, 'return {"paid"', 'return {"note": "", "paid"')
    assert "without looking” got VOID" in prove(draft, SHOP).objections


@pytest.mark.parametrize(
    ("asked", "field", "kept"),
    [
        ("Di Moss has paid $1,000, net of refunds. What has she paid?", "paid", False),
        ("What has Di Moss paid, net of refunds, on orders under $1,000?", "paid", True),
        ("Which are Di Moss's: AK-1 or AK-2 or AK-3 or AK-4?", "orders", True),
    ],
)
def test_a_request_gives_the_answer_away_only_by_stating_it(asked, field, kept):
    draft = replace(
        SPEND, request=asked, answer_format={**SPEND.answer_format, "required": [field]}
    )
    assert prove(draft, SHOP).proofs[0].held is kept
