import pytest

from tests.world.small import NOW


def test_assigning_a_new_ticket_opens_it_as_the_apps_own_doing(agent):
    ticket = agent.do("zendesk_update_ticket", id=51, assignee_id="42")
    assert (ticket["status"], ticket["updated_at"]) == ("open", NOW)
    assert agent.changed() == [("zendesk.tickets", "51", {"assignee_id": "42"})]


@pytest.mark.parametrize("nobody", [None, ""])
def test_a_ticket_can_be_unassigned(agent, nobody):
    agent.do("zendesk_update_ticket", id="52", assignee_id=nobody)
    assert agent.changed() == [("zendesk.tickets", "52", {"assignee_id": None})]


def test_null_takes_away_every_tag(agent):
    assert agent.do("zendesk_update_ticket", id="51", tags=None)["tags"] == []


def test_an_update_that_changes_nothing_writes_nothing(agent):
    agent.do("zendesk_update_ticket", id="52", status="open", assignee_id="42")
    assert agent.copy.writes == []


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"id": "55", "status": "open"}, "ticket_closed"),
        ({"id": "52", "status": "new"}, "invalid_status"),
        ({"id": "51", "status": "solved"}, "assignee_required"),
        ({"id": "54", "assignee_id": None}, "assignee_required"),
        ({"id": "52", "assignee_id": "43"}, "invalid_assignee"),
        ({"id": "52", "assignee_id": "99"}, "not_found"),
        ({"id": "52", "priority": "Prio"}, "invalid_arguments"),
        ({"id": "52", "subject": " "}, "invalid_arguments"),
    ],
)
def test_an_update_keeps_zendesks_rules(agent, arguments, code):
    assert agent.refused("zendesk_update_ticket", **arguments)["code"] == code


def test_a_ticket_is_assigned_and_solved_in_one_call(agent):
    ticket = agent.do("zendesk_update_ticket", id="51", status="solved", assignee_id="41")
    assert ticket["status"] == "solved"


def test_a_number_with_its_hash_is_told_to_drop_it(agent):
    assert (
        agent.refused("zendesk_get_ticket", id="#52")["fix"] == "Leave out the #: its id is '52'."
    )


def test_zendesk_fills_in_the_rest_of_a_new_ticket(agent):
    theirs = agent.do("zendesk_create_ticket", subject="Hi", description="Help", requester_id="43")
    mine = agent.do("zendesk_create_ticket", subject="To do", assignee_id="42")
    [first] = agent.do("zendesk_list_comments", ticket_id="56")["items"]
    assert (theirs["status"], theirs["organization_id"], theirs["created_at"]) == ("new", "31", NOW)
    assert (mine["status"], mine["requester_id"]) == ("open", "41")
    assert (first["body"], first["author_id"]) == ("Help", "43")
    assert agent.changed() == [
        ("zendesk.tickets", "56", {"subject": "Hi", "description": "Help", "requester_id": "43"}),
        ("zendesk.tickets", "57", {"subject": "To do", "assignee_id": "42"}),
    ]


def test_an_internal_note_is_mine_and_touches_its_ticket(agent):
    note = agent.do("zendesk_create_comment", ticket_id="53", body="Chased", public=False)
    assert note["author_id"] == "41"
    assert agent.do("zendesk_get_ticket", id="53")["updated_at"] == NOW
    assert agent.ids("zendesk_list_comments", ticket_id="53", public=False) == ["62"]
    assert agent.changed() == [
        ("zendesk.comments", "62", {"ticket_id": "53", "body": "Chased", "public": False})
    ]
    assert (
        agent.refused("zendesk_create_comment", ticket_id="55", body="Hi")["code"]
        == "ticket_closed"
    )


def test_deleting_a_ticket_takes_its_comments_as_one_change(agent):
    assert agent.do("zendesk_delete_ticket", id="53")["subject"] == "Late parcel"
    assert agent.ids("zendesk_list_comments") == []
    assert agent.changed() == [("zendesk.tickets", "53", {})]


def test_users_and_organizations_stay_distinct(agent):
    made = agent.do("zendesk_create_organization", name="Elm")
    user = agent.do("zendesk_create_user", name="Cy", organization_id=made["id"])
    assert user["role"] == "end-user"
    assert agent.ids("zendesk_search_users", query="organization:elm") == [user["id"]]
    assert (
        agent.refused("zendesk_update_organization", id="31", name="ELM")["code"] == "already_taken"
    )
    assert (
        agent.refused("zendesk_update_user", id="43", email="noe@shop.example")["code"]
        == "already_taken"
    )


def test_an_agent_who_holds_tickets_cannot_become_an_end_user(agent):
    assert (
        agent.refused("zendesk_update_user", id="41", role="end-user")["code"]
        == "agent_has_tickets"
    )
    agent.do("zendesk_update_ticket", id="53", assignee_id="42")
    assert agent.do("zendesk_update_user", id="41", role="end-user")["role"] == "end-user"


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("type:ticket status<solved", ["51", "52", "53"]),
        ("status>new status<=hold", ["52", "53"]),
        ("status:new status:Hold", ["51", "53"]),
        ("priority>normal", ["52", "54"]),
        ("priority:none", ["51"]),
        ("assignee:noe -status:closed", ["52", "54"]),
        ("assignee:noe@shop.example status:open", ["52"]),
        ("assignee:me assignee:none", ["51", "53"]),
        ('organization:"Pine & Co."', ["51"]),
        ("organization:pine", ["51", "52"]),
        ("tags:boots tags:size", ["51", "52", "55"]),
        ('tags:"boots size"', ["51"]),
        ("wrong size", ["51", "52"]),
        ("“wrong size”", ["51"]),
        ("size -boot", ["52"]),
        ("refund", ["53"]),
        ("fund", []),
        ("#54", ["54"]),
        ("created>2026-03-02 created<2026-03-04", ["53"]),
    ],
)
def test_tickets_are_searched_in_zendesks_syntax(agent, query, ids):
    assert agent.ids("zendesk_search_tickets", query=query) == ids
