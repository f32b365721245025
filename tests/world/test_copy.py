from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.world.small import SMALL
from world.changes import Action, Change
from world.copy import Copy
from world.refusal import Refusal

TICKETS = "zendesk.tickets"
VALUES = st.fixed_dictionaries(
    {"subject": st.sampled_from(["Invoice", "INVOICE", "Other"])},
    optional={"status": st.sampled_from(["new", "open"]), "tags": st.sampled_from([[], ["size"]])},
)
STEPS = st.lists(
    st.tuples(st.sampled_from(Action), st.integers(0, 9), VALUES, st.booleans()), max_size=12
)


def take(copy, model, action, which, values):
    if action is Action.CREATE or not model:
        id = copy.create(TICKETS, values)["id"]
        assert id not in model
        model[id] = SMALL.table(TICKETS).record({"id": id, **values})
        return
    id = list(model)[which % len(model)]
    if action is Action.UPDATE:
        copy.update(TICKETS, id, values)
        model[id] = model[id] | values
    else:
        copy.delete(TICKETS, id)
        del model[id]


@given(STEPS)
def test_a_copy_behaves_like_a_plain_dict(steps):
    start = {record["id"]: record for record in deepcopy(SMALL.rows(TICKETS).records)}
    copy, model = Copy(SMALL), dict(start)
    for *step, only_tried in steps:
        if only_tried:
            with copy.trial():
                take(copy, dict(model), *step)
        else:
            take(copy, model, *step)
        held = list(model.values())
        assert list(copy.rows(TICKETS)) == held
        assert list(copy.rows(TICKETS, status=["new", "hold"])) == [
            r for r in held if r["status"] in ("new", "hold")
        ]
        assert list(copy.rows(TICKETS, subject="invoice", tags="size")) == [
            r for r in held if r["subject"].lower() == "invoice" and "size" in r["tags"]
        ]
        assert all(copy.get(TICKETS, str(id)) == model.get(str(id)) for id in range(50, 70))

    differing = {id for id in start | model if start.get(id) != model.get(id)}
    assert {change.id for change in copy.changes()} == differing
    assert list(Copy(SMALL, copy.writes).rows(TICKETS)) == list(model.values())
    assert SMALL.rows(TICKETS).records == list(start.values())


def test_changes_hold_only_the_fields_that_the_caller_left_different():
    copy = Copy(SMALL)
    copy.update(TICKETS, "52", {"status": "hold", "priority": "low"}, {"updated_at": copy.now})
    copy.update(TICKETS, "52", {"status": "open"})
    assert copy.changes() == [
        Change(TICKETS, "52", Action.UPDATE, {"priority": "high"}, {"priority": "low"})
    ]


def test_a_trial_that_raises_leaves_nothing_behind():
    copy = Copy(SMALL)

    def delete_twice():
        with copy.trial():
            copy.delete(TICKETS, "51")
            copy.delete(TICKETS, "51")

    with pytest.raises(Refusal, match="no ticket with the id '51'"):
        delete_twice()
    assert (copy.writes, len(copy.rows(TICKETS))) == ([], 5)


def test_a_deleted_record_is_still_cited_by_the_name_it_last_had():
    copy = Copy(SMALL)
    made = copy.create("zendesk.users", {"name": "Cy"})["id"]
    for id in (made, "43"):
        copy.delete("zendesk.users", id)
    assert [copy.cite("zendesk.users", id) for id in (made, "43", "0")] == ["Cy", "Noel Pike", "0"]


def test_an_unknown_field_or_table_is_refused_with_those_that_exist():
    with pytest.raises(Refusal, match=r"no field 'owner'.*assignee_id"):
        Copy(SMALL).rows(TICKETS, owner="42")
    with pytest.raises(Refusal, match=r"no table 'tickets'.*zendesk\.tickets"):
        Copy(SMALL).rows("tickets")
