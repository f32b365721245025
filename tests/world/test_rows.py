from dataclasses import replace

import pytest

from world.rows import Rows
from world.schema import ID, Field, Table

NOTES = Table("app.notes", "note", (ID, Field("title"), Field("tags", many=True)), first_id=100)
ROWS = Rows(NOTES, [{"id": "1", "title": "Café  Noir", "tags": ["a", "B"]}, {"id": "2"}])


def test_text_is_indexed_folded_and_a_list_by_each_value():
    assert ROWS.index("title") == {"cafe noir": [0], None: [1]}
    assert ROWS.index("tags") == {"a": [0], "b": [0]}


@pytest.mark.parametrize(
    ("ids", "new"),
    [([], "100"), (["9", "10", "x"], "11"), (["0099"], "0100"), (["²", "a-1"], "100")],
)
def test_a_new_id_follows_the_highest_number(ids, new):
    assert Rows(NOTES, [{"id": id} for id in ids]).new_id() == new


def test_the_digest_follows_the_content_and_not_how_it_was_written():
    same = Rows(
        NOTES, [{"tags": ["a", "B"], "title": "Café  Noir", "id": "1"}, {"id": "2", "tags": []}]
    )
    assert same.digest == ROWS.digest
    assert Rows(NOTES, ROWS.records[::-1]).digest != ROWS.digest


def test_rows_stored_before_a_table_gained_a_field_get_its_default():
    grown = replace(NOTES, fields=(*NOTES.fields, Field("kind", default="plain")))
    stored = Rows.stored(grown, ROWS.digest, 2, ROWS.pack)
    assert stored.get("2") == {"id": "2", "title": None, "tags": [], "kind": "plain"}


@pytest.mark.parametrize("text", ["plain", "Inês 🙂", "half a pair \ud83d"])
def test_rows_that_are_packed_in_several_pieces_come_back_whole(text):
    table = Table("app.notes", "note", (ID, Field("text")))
    records = [{"id": str(number), "text": text} for number in range(10_001)]
    rows = Rows(table, records)
    assert Rows.stored(table, rows.digest, rows.count, rows.pack).records == records
