"""Reads a request for a new record as the values of its fields."""

from collections.abc import Callable

from world.changes import Action
from world.schema import Field, Table, Type
from world.tool import Verb
from world.values import listed
from writers.builtin.language.parsing import Node
from writers.builtin.meaning.context import Context, Misread, Option
from writers.builtin.meaning.settings import (
    Assignment,
    holder_fields,
    read_setting,
)
from writers.builtin.plan import Plain, Step, Text
from writers.builtin.toolbox import tool_for
from writers.writer import Unanswerable


def create(context: Context, node: Node) -> Step:
    def way(table: Table) -> Callable[[Context], Option[Step]]:
        return lambda branch: Option(_creating(branch, table, node))

    nouns = [each for each in node.one("NOUN").meanings if not each.plural]
    return context.best((node.span, "new"), [way(context.table(each.table)) for each in nouns])


def _creating(context: Context, table: Table, node: Node) -> Step:
    values: list[Assignment] = []
    noun = next(each for each in node.one("NOUN").meanings if each.table == table.name)
    if noun.having:
        values.append((noun.having.field, Plain(noun.having.value)))
    for part in node.all("quality", "feature"):
        if part.find("NOT"):
            raise Misread()
        values += read_setting(context, table, part, _featured(context, table, part))
    values = [
        (
            name,
            Text((each.value,))
            if table.by_name[name].type is Type.PROSE and isinstance(each, Plain)
            else each,
        )
        for name, each in values
    ]
    names = [name for name, _ in values]
    if len(set(names)) < len(names) or table.part_of:
        raise Misread()
    if not values or not tool_for(context.snapshot, Verb.CREATE, table.name, names):
        required = [f.title for f in table.fields if f.required and f.name not in names]
        if not required:
            raise Unanswerable(f"No tool lets an agent create such a {table.noun}.")
        raise Misread(f"A new {table.noun} needs a {listed(required)}. Give it in quotes.")
    return Step(Action.CREATE, table.name, None, tuple(values), "created")


def _featured(context: Context, table: Table, part: Node) -> list[Field]:
    """The field that a word such as "called", "saying" or "for" leads to in a new record."""
    token = part.one("VALUE", "NUMBER", "WHEN").token
    if part.find("FIELD", "ROLE"):
        return []
    written = token.literal and (token.literal.quoted or not token.literal.code)
    bare = len(part.parts) == 1 and part.kind == "feature"
    if part.find("CALLED") or (part.find("ABOUT") and token.literal and token.literal.quoted):
        return [table.by_name[table.label]]
    if bare and (written or (table.people and not token.literal) or token.text.startswith("#")):
        return [table.by_name[table.label]]
    if part.find("SAYING") and token.literal and token.literal.quoted:
        return [field for field in table.fields if field.type is Type.PROSE][:1]
    if part.find("ABOUT", "SAYING"):
        raise Misread(f"Put the exact words of the new {table.noun} in quotes.")
    if "@" in token.text and table.unique:
        return [table.by_name[table.unique]]
    if part.token.words in ("for", "from", "on behalf of"):
        holders = holder_fields(context, table.name)
        return [field for field in table.fields if field.link and field.name not in holders]
    return []
