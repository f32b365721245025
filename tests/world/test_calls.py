from tests.world.small import SMALL, Agent
from world.calls import CallLog

REFUND = ("shopify_create_refund", {"order_id": "11", "amount": "60"})


def test_an_attempt_changes_nothing_until_it_is_appended():
    log = Agent().log
    call = log.attempt(*REFUND)
    assert (log.calls, log.copy.writes) == ([], [])
    assert log.attempt(*REFUND) == call
    log.append(call)
    assert log.copy.get("shopify.orders", "11")["refunded_amount"] == "60.00"


def test_another_process_carries_on_from_the_calls_alone():
    first, second = Agent().log, Agent().log
    second.append(first.call(*REFUND))
    assert second.call(*REFUND).result["error"]["fix"] == "Refund at most 40.00."
    assert not Agent().log.call(*REFUND).failed


def test_a_call_notes_what_it_showed_even_when_that_is_nothing():
    log = Agent().log
    assert log.call("zendesk_get_ticket", {"id": "52"}).served == {"zendesk.tickets": ["52"]}
    assert log.call("shopify_list_refunds", {}).served == {"shopify.refunds": []}
    assert log.call("zendesk_get_ticket", {"id": "0"}).served == {}


def test_a_misspelt_tool_is_logged_and_told_the_nearest():
    agent = Agent()
    assert agent.refused("zendesk_list_ticket")["fix"] == "Did you mean zendesk_list_tickets?"
    assert [call.tool for call in agent.log.calls] == ["zendesk_list_ticket"]


def test_the_tools_of_other_apps_are_unknown():
    assert CallLog(SMALL, ["slack"]).call(*REFUND).result["error"]["code"] == "unknown_tool"
