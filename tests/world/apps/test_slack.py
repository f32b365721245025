from dataclasses import replace

import pytest

from tests.world.small import NOW, SMALL, Agent


@pytest.mark.parametrize("channel", ["C1", "#help", "help"])
def test_a_message_is_posted_by_a_channels_id_or_name(agent, channel):
    message = agent.do("slack_post_message", channel_id=channel, text="Moved #52")
    assert (message["user_id"], message["created_at"]) == ("U1", NOW)
    assert agent.changed() == [
        ("slack.messages", "1773403200.000100", {"channel_id": "C1", "text": "Moved #52"})
    ]
    assert agent.ids("slack_list_messages", channel_id=channel) == [message["id"], "2.1", "1.1"]


def test_a_deleted_messages_ts_is_not_used_again(agent):
    first = agent.do("slack_post_message", channel_id="C1", text="Oops")["id"]
    agent.do("slack_delete_message", id=first)
    assert agent.do("slack_post_message", channel_id="C1", text="Better")["id"] > first


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"channel_id": "#old", "text": "Hi"}, "is_archived"),
        ({"channel_id": "#help", "text": " \n"}, "no_text"),
        ({"channel_id": "#nowhere", "text": "Hi"}, "not_found"),
        ({"channel_id": "C3", "text": "Hi", "thread_id": "1.1"}, "thread_not_found"),
    ],
)
def test_a_post_keeps_slacks_rules(agent, arguments, code):
    assert agent.refused("slack_post_message", **arguments)["code"] == code


def test_a_reply_to_a_reply_joins_the_same_thread(agent):
    reply = agent.do("slack_post_message", channel_id="C1", text="Thanks", thread_id="2.1")
    assert agent.ids("slack_list_replies", thread_id="1.1") == ["2.1", reply["id"]]


def test_only_my_own_messages_can_change(agent):
    assert agent.do("slack_update_message", id="2.1", text="I did")["text"] == "I did"
    assert agent.refused("slack_update_message", id="1.1", text="x")["code"] == "not_your_message"
    assert agent.refused("slack_delete_message", id="1.1")["code"] == "not_your_message"
    assert agent.refused("slack_delete_message", id="4.1")["code"] == "is_archived"


def test_an_agent_acting_for_nobody_can_still_correct_its_own_post():
    agent = Agent(replace(SMALL, me=None))
    posted = agent.do("slack_post_message", channel_id="C1", text="Helo")
    assert agent.do("slack_update_message", id=posted["id"], text="Hello")["user_id"] is None
    assert agent.refused("slack_delete_message", id="2.1")["code"] == "not_your_message"


def test_a_channel_is_made_and_given_a_topic(agent):
    assert agent.refused("slack_create_channel", name="New Ideas")["code"] == "invalid_name"
    assert agent.refused("slack_create_channel", name="old")["code"] == "already_taken"
    agent.do("slack_create_channel", name="#ideas")
    agent.do("slack_set_topic", id="#ideas", topic="Anything")
    assert agent.changed() == [("slack.channels", "C4", {"name": "ideas", "topic": "Anything"})]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("who", ["3.1", "1.1"]),
        ("who in:#help", ["1.1"]),
        ("in:old in:help-leads", ["4.1", "3.1"]),
        ("from:@noe -in:#help", ["3.1"]),
        ("from:<@U1> in:<#C1>", ["2.1"]),
        ("from:me on:2026-03-04", ["4.1"]),
        ("after:2026-03-01 before:2026-03-03", ["2.1"]),
        ("is:thread", ["2.1", "1.1"]),
    ],
)
def test_messages_are_searched_in_slacks_syntax(agent, query, ids):
    assert agent.ids("slack_search_messages", query=query) == ids
