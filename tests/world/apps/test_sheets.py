import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.world.apps.office import office

ROWS = "sheets.rows"


def do(agent, verb, range, **more):
    return agent.do(f"sheets_{verb}_values", spreadsheet_id="s1", range=range, **more)


@pytest.mark.parametrize(
    ("range", "values"),
    [
        ("retail", [["SKU", "Price", "Note"], ["007", "$84.00"], [], ["T2", "329.00", "New"]]),
        ("B2", [["$84.00"]]),
        ("Retail!$c$2:C", [[], [], ["New"]]),
        ("'Retail'!A:A", [["SKU"], ["007"], [], ["T2"]]),
        ("2:3", [["007", "$84.00"]]),
        ("'Bo''s list'!A1:ZZ9", []),
    ],
)
def test_a_range_is_read_as_google_gives_it(range, values):
    assert do(office(), "get", range)["values"] == values


@pytest.mark.parametrize("range", ["Nope!A1", "Retail!A0", "Retail!", "A", "AA1", "A99999", ""])
def test_a_range_that_is_not_there_is_refused(range):
    error = office().refused("sheets_get_values", spreadsheet_id="s1", range=range)
    assert error["code"] == "invalid_range"


@given(
    st.sampled_from("ABCX"),
    st.integers(1, 6),
    st.lists(
        st.lists(st.text("a=' é", min_size=1), min_size=3, max_size=3), min_size=1, max_size=4
    ),
)
def test_what_is_written_is_read_back_from_the_range_that_is_reported(left, top, values):
    agent = office()
    written = do(agent, "update", f"{left}{top}", values=values)["range"]
    assert written == f"Retail!{left}{top}:{chr(ord(left) + 2)}{top + len(values) - 1}"
    assert do(agent, "get", written)["values"] == values
    do(agent, "clear", written)
    assert do(agent, "get", written)["values"] == []


def test_one_cell_is_one_change_however_much_is_written_back():
    cell, row, whole = office(), office(), office()
    do(cell, "update", "C2", values=[["Sale"]])
    row.do("sheets_update_row", id="2", column_c="Sale")
    do(whole, "update", "A2:C4", values=[["007", 84, "Sale"], [""], [None, 329.0]])
    assert cell.changed() == row.changed() == whole.changed() == [(ROWS, "2", {"column_c": "Sale"})]


def test_a_new_row_is_one_change_however_it_is_added():
    appended, placed, made = office(), office(), office()
    assert do(appended, "append", "Retail!A:C", values=[["B1", 1.5]])["range"] == "Retail!A5:B5"
    do(placed, "update", "A5", values=[["B1", "1.5", ""]])
    assert made.do("sheets_create_row", sheet_id="1", column_a="B1", column_b=1.5)["number"] == 5
    change = [(ROWS, "4", {"sheet_id": "1", "column_a": "B1", "column_b": "1.5"})]
    assert appended.changed() == placed.changed() == made.changed() == change


def test_clearing_a_row_and_deleting_it_are_one_change_but_only_deleting_moves_the_rest():
    cleared, deleted = office(), office()
    do(cleared, "clear", "2:2")
    deleted.do("sheets_delete_row", id="2")
    assert cleared.changed() == deleted.changed() == [(ROWS, "2", {})]
    assert do(cleared, "get", "A4")["values"] == do(deleted, "get", "A3")["values"] == [["T2"]]


def test_googles_rules_hold_and_a_formula_is_refused_rather_than_left_uncomputed():
    agent, where = office(), {"spreadsheet_id": "s1", "range": "A1:B1"}
    assert "beyond" in agent.refused("sheets_update_values", **where, values=[[1, 2, 3]])["message"]
    typed = {"values": [["x", "=A1"]], "value_input_option": "USER_ENTERED"}
    assert agent.refused("sheets_update_values", **where, **typed)["code"] == "unsupported"
    assert agent.refused("sheets_create_sheet", spreadsheet_id="s1", title="RETAIL")["fix"]
    agent.do("sheets_delete_sheet", id="1")
    assert agent.ids("sheets_list_rows") == []
    assert agent.refused("sheets_delete_sheet", id="2")["code"] == "last_sheet"
