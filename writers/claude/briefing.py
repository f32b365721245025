"""What Claude is told. It holds no record, and is the same bytes for each item of a project."""

import ast
import json
import tomllib
from datetime import datetime
from functools import cache
from pathlib import Path
from string import Template

from scoring import sandbox
from world import custom
from world.catalog import app_of
from world.schema import Field, Table
from world.snapshot import Snapshot
from world.tool import Tool
from world.values import Record
from writers.writer import Company

_PROMPTS = Path(__file__).with_name("prompts")


def prompt(name: str, **values: object) -> str:
    """The text of `prompts/NAME.md`, with its `$names` filled in."""
    text = (_PROMPTS / f"{name}.md").read_text(encoding="utf-8")
    return Template(text).safe_substitute(values).strip()


def tagged(**parts: str | None) -> str:
    return "\n\n".join(f"<{name}>\n{text}\n</{name}>" for name, text in parts.items() if text)


def for_writer(company: Company) -> list[str]:
    """What holds for every project, and then this one."""
    snapshot = company.snapshot
    apps = "\n\n".join(_app(snapshot, name) for name in snapshot.apps)
    return [_craft(), f"# This project\n\n{tagged(apps=apps)}\n\n{_setting(company)}"]


def for_agent(company: Company) -> list[str]:
    return [prompt("agent", setting=_setting(company))]


def examples() -> list[Record]:
    """Each is a request, and the arguments of the `submit` that answers it."""
    text = (_PROMPTS / "examples.toml").read_text(encoding="utf-8")
    return list(tomllib.loads(text)["example"])


@cache
def _craft() -> str:
    return prompt(
        "writer",
        library=_library(),
        seconds=sandbox.LIMITS["max_feed_duration_secs"],
        examples="\n\n".join(tagged(example=_example(**each)) for each in examples()),
    )


def _example(request: str, submit: Record) -> str:
    fields = json.dumps({n: v for n, v in submit.items() if n != "code"}, ensure_ascii=False)
    return f"Request: {request}\n\nsubmit: {fields}\n\nwith the code:\n\n{submit['code']}"


def _library() -> str:
    """The prelude's own text, without its bodies and its private names."""
    lines = dict(enumerate(sandbox.PRELUDE.splitlines(), 1))
    for node in ast.walk(ast.parse(sandbox.PRELUDE)):
        if not isinstance(node, ast.FunctionDef | ast.If | ast.Import | ast.ImportFrom):
            continue
        first = node.lineno
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            first = (node.body[0].end_lineno or 0) + 1 if ast.get_docstring(node) else first + 1
        for number in range(first, (node.end_lineno or 0) + 1):
            lines.pop(number, None)
    return "\n".join(line for line in lines.values() if line)


def _setting(company: Company) -> str:
    now = company.snapshot.now
    clock = f"{now}, a {datetime.fromisoformat(now):%A}"
    return tagged(clock=clock, me=company.snapshot.me, policy=company.policy)


def _app(snapshot: Snapshot, name: str) -> str:
    app = app_of(snapshot, name)
    tables = [snapshot.table(table.name) for table in app.tables if table.name in snapshot.tables]
    tools = [_tool(tool, snapshot.table(tool.table)) for tool in app.tools]
    return "\n".join([f"## {name}", "Tables:", *map(_table, tables), "Tools:", *tools])


def _table(table: Table) -> str:
    fields = ", ".join(_field(field, table) for field in table.fields)
    return f"- {table.name}, cited as {table.cited_as}: {fields}"


def _field(field: Field, table: Table) -> str:
    """Choices that were learned from a file are values of records, so they are left out."""
    declared = not (field.learned or custom.is_custom(table))
    kind = f"id of {field.link}" if field.link else declared and "|".join(field.choices)
    return f"{field.name} ({'list of ' * field.many}{kind or field.type})"


def _tool(tool: Tool, table: Table) -> str:
    names, notes = [], []
    for name, schema in tool.schema["properties"].items():
        names.append(name if name in tool.schema.get("required", ()) else f"{name}?")
        choices = [each for part in schema.get("anyOf", [schema]) for each in part.get("enum", ())]
        if choices and name not in table.by_name:
            notes.append(f"{name} is {'|'.join(map(str, choices))}.")
        if "description" in schema and name not in ("cursor", "limit"):
            notes.append(f"{name}: {schema['description']}")
    told = " ".join([*tool.description.split(), *notes])
    return f"- {tool.name}({', '.join(names)}) {told}"
