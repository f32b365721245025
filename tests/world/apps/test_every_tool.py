"""What holds for every tool of every app, the ones added later included."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.world.small import NOW, SMALL, Agent
from world.catalog import extend, shipped
from world.rows import Rows
from world.snapshot import Snapshot
from world.tool import Verb

TOOLS = [tool for app in SMALL.apps for tool in shipped()[app].tools]
every_tool = pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)


def bare(table, record):
    """As an import may leave it: with nothing but what is required."""
    kept = {f.name: record[f.name] for f in table.fields if f.required or f.name == "id"}
    return {f.name: [] if f.many else None for f in table.fields} | kept


BARE = extend(
    Snapshot(NOW),
    *(Rows(r.table, [bare(r.table, each) for each in r.records]) for r in SMALL.tables.values()),
)
JUNK = st.sampled_from(
    [
        "",
        " ",
        "#",
        "\x00",
        "\ud800",
        "0001-01-01T00:00+23:00",
        "9" * 50,
        10**30,
        -1,
        1.5,
        float("inf"),
        True,
        None,
        [],
        [None],
        ["a"],
        {"a": 1},
    ]
)
WORDS = ["x", "2026-03-02", "a@b.example", "5", "-who", "created:2026-03-02", "total_price:>1"]


def plausible(tool, name, schema):
    field = SMALL.table(tool.table).by_name.get(name)
    if name in ("id", "cursor") or (field and field.link):
        table = (field and field.link) or tool.table
        return st.sampled_from([*SMALL.rows(table).positions, "0"])
    if field and field.choices:
        return st.sampled_from(field.choices)
    kind = schema.get("anyOf", [schema])[0]["type"]
    return st.sampled_from(
        {"integer": [1, 2], "boolean": [True, False], "array": [["a"], []]}.get(kind, WORDS)
    )


def arguments_for(tool):
    sane = {name: plausible(tool, name, it) for name, it in tool.schema["properties"].items()}
    required = {name: sane[name] for name in tool.schema.get("required", ())}
    one_more = st.sampled_from(list(sane)).flatmap(
        lambda name: st.fixed_dictionaries({name: sane[name] | JUNK})
    )
    return st.builds(lambda a, b: a | b, st.fixed_dictionaries(required), one_more)


@every_tool
def test_no_arguments_crash_a_tool_even_on_bare_records(tool):
    @given(arguments_for(tool))
    def answers(arguments):
        for snapshot in (SMALL, BARE):
            call = Agent(snapshot).log.call(tool.name, arguments)
            json.dumps(call.result, allow_nan=False, ensure_ascii=False).encode()
            if call.failed:
                assert all(call.result["error"][part] for part in ("code", "message", "fix"))
            elif tool.verb not in (Verb.LIST, Verb.SEARCH):
                assert list(call.result) == list(snapshot.table(tool.table).by_name)
            assert not call.writes or (tool.verb.writes and not call.failed)

    answers()


@every_tool
def test_a_tool_keeps_the_rules_that_generic_code_leans_on(tool):
    fields, names = set(SMALL.table(tool.table).by_name), set(tool.parameters)
    paging = {"cursor", "limit"}
    assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", tool.name)
    assert tool.description
    if tool.verb is Verb.LIST:
        assert paging <= names <= fields | paging | {"created_at_min", "created_at_max"}
    elif tool.verb is Verb.SEARCH:
        assert names == paging | {"query"}
    else:
        assert names <= fields
        assert ("id" in names) == (tool.verb is not Verb.CREATE)


@pytest.mark.parametrize("table", SMALL.tables)
def test_a_tables_first_list_tool_gives_all_of_it_and_filters_by_every_link(table):
    tool = next(tool for tool in TOOLS if (tool.verb, tool.table) == (Verb.LIST, table))
    items = Agent().do(tool.name)["items"]
    assert sorted(items, key=lambda item: item["id"]) == SMALL.rows(table).records
    assert {field.name for field in SMALL.table(table).fields if field.link} <= set(tool.parameters)
