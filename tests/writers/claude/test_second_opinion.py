import json

from tests.messages_api import says, uses
from tests.scoring.shop import HANDOVER, SPEND, edited, redefined
from tests.writers.claude.scripts import RIGHT, WRONG, heard, submits, written
from writers.loop import Rejected
from writers.writer import Request

GROSS = redefined(
    SPEND,
    """
def net(order):
    return money(order["total"])

def near_miss(tools):
    return {"paid": 1, "orders": ["AK-1"]}
""",
)
"""Its key and its reference share a misreading, so every proof holds."""


def test_it_sees_only_what_an_agent_would_and_works_in_a_copy_of_its_own():
    request = Request(HANDOVER.request, "Bo ends up with both.")
    moves = [uses("zendesk_update_ticket", id=id, assignee_id="2") for id in ("701", "702")]
    tells = uses("slack_post_message", channel_id="C1", text="Bo has #701 and #702 now")
    form = submits(HANDOVER, persona="A team lead")
    result, api = written(form, moves[0] + moves[1], tells, says("Done."), request=request)
    assert result.opinion.agreed
    assert "passed in 3 calls" in result.opinion.detail
    seen = json.dumps(api.requests[1])
    for shown in (HANDOVER.request, "A team lead", "2026-03-13T12", "Refunds need a reason."):
        assert shown in seen
    for hidden in (request.criteria, "def key", HANDOVER.title, "701", "go to", "near_miss"):
        assert hidden not in seen
    assert {tool["name"].split("_")[0] for tool in api.requests[1]["tools"]} == {"slack", "zendesk"}


def test_the_writer_may_stand_by_its_test_with_a_reason():
    looks = uses("shopify_list_orders", customer_id="11")
    result, api = written(submits(), looks, WRONG, uses("uphold", reason="It ignored refunds."))
    shown = json.loads(heard(api, 3)[0])
    assert shown["calls"][0]["arguments"] == {"customer_id": "11"}
    assert "1080" in shown["answer"]
    assert shown["rows"] == ["The amount is right: Expected 1000.00; found 1080."]
    assert not result.opinion.agreed
    assert result.opinion.detail.endswith("Claude stood by the test: It ignored refunds.")


def test_a_shared_misreading_is_corrected_and_the_same_attempt_graded_again():
    result, api = written(submits(GROSS), RIGHT, submits())
    assert result.evidence.key["paid"] == "1000.00"
    assert result.opinion.agreed
    assert result.opinion.detail.startswith("Claude corrected the test after a disagreement")
    assert len(api.requests) == 3


def test_a_correction_that_an_agent_would_see_gets_a_new_attempt():
    result, api = written(submits(), WRONG, submits(persona="An accountant"), RIGHT)
    assert "An accountant" in json.dumps(api.requests[3]["messages"])
    assert result.opinion.agreed


def test_a_correction_must_be_proved_too():
    lax = edited(SPEND, 'number(key["paid"])', "anything()")
    upholds = uses("uphold", reason="It was wrong after all.")
    result, api = written(submits(), WRONG, submits(lax), submits(), upholds)
    assert "not fail every wrong attempt" in heard(api, 3)[0]
    assert result.draft.code == SPEND.code


def test_the_writer_may_find_the_request_ambiguous():
    result, _ = written(submits(), WRONG, uses("reject", reason="It can be read two ways."))
    assert (type(result), result.reason) == (Rejected, "It can be read two ways.")


def test_a_check_that_crashed_on_the_attempt_cannot_be_upheld():
    brittle = edited(
        SPEND, "def check(key, run):", 'def check(key, run):\n    1 / (run.answer["paid"] - 7)'
    )
    upholds = uses("uphold", reason="It ignored refunds.")
    result, api = written(
        submits(brittle), says('{"paid": 7, "orders": []}'), upholds, submits(), upholds
    )
    assert "could not judge" in heard(api, 3)[0]
    assert result.draft.code == SPEND.code


def test_an_attempt_that_never_ends_leaves_the_writer_turns_to_settle_it():
    reads = [uses("shopify_list_orders")] * 3
    upholds = uses("uphold", reason="It never answered.")
    result, api = written(submits(), *reads, upholds, ANSWERKEY_MODEL_TURNS="7")
    assert "ran out of turns" in heard(api, 4)[0]
    assert not result.opinion.agreed
