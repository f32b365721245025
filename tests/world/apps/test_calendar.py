import pytest

from tests.world.apps.office import ADA, BO, CY, office
from tests.world.small import march


def test_events_are_listed_in_order_and_by_person_time_or_word():
    agent = office()
    assert agent.ids("calendar_list_events") == agent.ids("calendar_list_events", attendees=ADA)
    assert agent.ids("calendar_list_events") == ["1", "3", "2", "4"]
    assert agent.ids("calendar_list_events", attendees=CY, start_min="2026-03-16T10:00") == ["2"]
    assert agent.ids("calendar_search_events", query="lind", end_min="2026-03-16T10:00") == ["4"]


@pytest.mark.parametrize("end", [{}, {"end": "2026-03-16T17:30:00+01:00"}])
def test_a_move_is_one_change_whether_or_not_the_end_is_given(end):
    agent = office()
    moved = agent.do("calendar_update_event", id="2", start="2026-03-16 14:30", **end)
    assert moved["end"] == march(16, "16:30:00")
    assert agent.changed() == [("calendar.events", "2", {"start": march(16, "14:30:00")})]


def test_a_move_that_shortens_the_event_shows_that_too():
    agent, times = office(), {"start": march(16, "14:30:00"), "end": march(16, "16:00:00")}
    agent.do("calendar_update_event", id="2", **times)
    assert agent.changed() == [("calendar.events", "2", times)]


def test_inviting_oneself_or_reordering_guests_changes_nothing():
    agent = office()
    agent.do("calendar_update_event", id="1", attendees=[CY.upper(), ADA, BO])
    assert agent.changed() == []
    made = agent.do(
        "calendar_create_event", start="2026-03-20", end="2026-03-21", attendees=[ADA, BO]
    )
    assert (made["attendees"], made["organizer"], made["all_day"]) == ([BO], ADA, True)


def test_an_event_cannot_end_before_it_starts():
    error = office().refused("calendar_update_event", id="2", end=march(16, "12:00:00"))
    assert error["code"] == "invalid_range"


def test_free_time_leaves_out_overlapping_events_but_not_declined_ones():
    agent, days = office(), {"start": "2026-03-16", "end": "2026-03-17", "limit": 2}
    first = agent.do("calendar_find_free_time", **days)
    rest = agent.do("calendar_find_free_time", **days, cursor=first["next"])
    gaps = [(gap["start"][8:16], gap["end"][11:16]) for gap in first["items"] + rest["items"]]
    assert gaps == [("16T11:00", "13:00"), ("16T15:00", "18:00"), ("17T09:00", "18:00")]
    assert rest["next"] is None
    long = agent.do("calendar_find_free_time", **days, minutes=150)
    assert long["items"][0]["start"] == march(16, "15:00:00")
