"""Reads a noun phrase as a selection of records: its head, its modifiers and its conditions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from world.schema import Type
from writers.builtin.language.english import Aside
from writers.builtin.language.lexicon import Attribute, Noun, cited_field
from writers.builtin.language.parsing import Node
from writers.builtin.language.tokens import Token
from writers.builtin.meaning.context import Context, Misread, Option
from writers.builtin.meaning.quantities import tables_of
from writers.builtin.plan import Filter, Is, Linked, Rank, Selection, Tally, parts

T = TypeVar("T")

UNIVERSAL = ("all", "every", "each", "any", "both")


@dataclass
class Group:
    """A noun phrase, as far as it has been read."""

    table: str
    node: Node
    plural: bool = True
    filters: list[Filter] = field(default_factory=list)
    rank: Rank | None = None
    number: int | None = None
    source: Selection | None = None
    """The records that it is drawn from: those in focus, or those after "of"."""
    said_of: list[Filter] = field(default_factory=list)
    """What the sentence's verb says of the records, as opposed to what picks them out."""
    wanted: list[Token] = field(default_factory=list)
    """The fields and measures at its head, as in "the status and priority of"."""
    aggregate: Token | None = None
    role: Attribute | None = None
    """The link that names it, as "requester" does a user."""
    definite: bool = False
    is_name: bool = False
    asked: bool = False
    """It follows "which"."""
    commonest: Rank | None = None

    @property
    def determiner(self) -> str:
        return self.node.token.determiner.partition(" ")[0]

    @property
    def subject(self) -> Selection:
        """The records that the phrase picks out."""
        rank = self.rank and replace(self.rank, count=self.number or 1)
        if rank and self.plural and not self.number and not self.wanted:
            raise Misread("It cannot tell how many are meant. Give a number: “the 3 largest”.")
        size = self.number or {"both": 2}.get(self.determiner)
        if self.definite and not self.plural and self.determiner not in UNIVERSAL:
            size = size or 1
        base = self.source or Selection(self.table)
        found = base.where(*self.filters) if base.rank else base.narrowed(*self.filters)
        if rank and found.rank:
            raise Misread()
        if rank or size:
            found = replace(
                found, rank=rank or found.rank, size=None if rank or found.rank else size
            )
        return replace(found, span=found.span if self.source and self.wanted else self.node.span)

    @property
    def selection(self) -> Selection:
        """The records of which the whole sentence is true."""
        subject = self.subject
        if subject.rank or self.number or self.source:
            return subject.where(*self.said_of)
        return subject.narrowed(*self.said_of)


@dataclass(frozen=True)
class Mood:
    asking: bool = False
    """The phrase runs on into its sentence's verb: "which tickets | are open"."""
    which: bool = False
    nested: bool = False
    like: str = ""
    """The table of the phrase that it stands beside, for "the urgent ones"."""
    role: Attribute | None = None
    """The link that its record is going to fill."""


def read_group(context: Context, node: Node, mood: Mood, use: Callable[[Context, Group], T]) -> T:
    """What `use` makes of the likeliest reading of a phrase that it can take."""

    def way(head: Callable[[Context], Group], branch: Context) -> Option[T]:
        from writers.builtin.meaning.conditions import add_conditions
        from writers.builtin.meaning.modifiers import add_modifiers

        group = head(branch)
        group.definite |= group.determiner == "the" or not (mood.nested or mood.asking)
        group.role = group.role or (mood.role if node.find("ANYONE") else None)
        group.asked = mood.which
        add_modifiers(branch, group)
        add_conditions(branch, group, node.all("condition"), mood)
        _settle(branch, group)
        return _described(branch, group, use(branch, group))

    heads = list(_heads(context, node, mood))
    return context.best((node.span, "head"), [partial(way, head) for head in heads])


def records(context: Context, group: Group) -> Selection:
    """The group as records. "The assignee of ticket 2101" is a user."""
    if group.aggregate or len(group.wanted) > 1:
        raise Misread()
    found = group.selection
    for token in group.wanted:
        table = context.table(group.table)
        named = [
            table.by_name[a.field] for a in token.senses.get("FIELD", []) if a.table == table.name
        ]
        if not named or named[0].type is not Type.LINK:
            raise Misread()
        linked = (Linked("id", found, named[0].name),)
        return Selection(named[0].link, linked, size=1 if found.single else None, span=found.span)
    return found


def _settle(context: Context, group: Group) -> None:
    """A bare "the tickets" means those in focus, and a bare "requesters" those who are one."""
    bare = not (group.filters or group.source or group.said_of or group.rank)
    if group.determiner in ("each", "every") and group.role:
        raise Misread(f"It cannot answer for “{context.said(group.node.span)}”. Ask about one.")
    focus = context.focus
    if len(group.wanted) == 1 and "NOUN" in group.wanted[0].senses and not group.source:
        if not any(isinstance(each, Is) and each.field == "id" for each in group.filters):
            raise Misread()
    if (
        bare
        and focus
        and focus.table == group.table
        and (group.wanted or group.determiner == "the" or group.asked)
    ):
        group.source = focus
    elif (
        group.rank and focus and focus.table == group.table and not (group.filters or group.source)
    ):
        _among_those(context, group, focus)
    elif bare and focus and group.wanted:
        context.cost += 3
    if group.role and not (group.rank and isinstance(group.rank.by, Tally)):
        uses = (each for each in group.filters + group.said_of if isinstance(each, Linked))
        if not any(each.theirs == group.role.field for each in uses):
            if any(
                each.theirs == group.role.field
                for each in parts((*group.filters, *group.said_of), Linked)
            ):
                context.cost += 6  # a requester with no tickets is no requester
            group.filters.append(Linked("id", Selection(group.role.table), group.role.field))
            context.cost += 2
    for token in context.asides:
        if Aside.APP in token.senses and group.table.partition(".")[0] in token.senses[Aside.APP]:
            context.cost -= token not in context.heeded
            context.heeded |= {token}


def _among_those(context: Context, group: Group, focus: Selection) -> None:
    """After Mira's orders, "the largest order" may be hers, or anyone's."""
    if not focus.rank and not focus.single and not group.said_of:
        options = [
            Option(focus, "Among those just spoken of"),
            Option[Selection | None](None, "Of all"),
        ]
        group.source = context.choose((group.node.span, "among"), options, strict=True)


def _described(context: Context, group: Group, value: T) -> Option[T]:
    head = group.node.find("noun")
    if not head or len(head.token.senses.keys() & {"NOUN", "FIELD"}) < 2:
        return Option(value)
    table = context.table(group.table)
    words = f"{table.app.capitalize()} {table.noun}"
    if group.role:
        words = context.table(group.role.table).by_name[group.role.field].title
    words += "s" * group.plural
    differs = bool(group.role) and words != head.token.words
    meaning = f"The {words}" if differs else ""
    return Option(value, meaning, context.reworded(head.token.span, words))


def _heads(context: Context, node: Node, mood: Mood) -> Iterator[Callable[[Context], Group]]:
    head = [part for part in node.parts if part.kind not in ("condition", "POSSESSIVE")][-1]
    token = head.token
    tables = context.snapshot.tables
    if head.kind == "noun":
        for noun in token.senses.get("NOUN", []) if head.parts[0].kind == "NOUN" else []:
            yield partial(_of_noun, node, head, noun)
        for each in token.senses.get("FIELD", []):
            if head.parts[1:] and each.field == cited_field(context.table(each.table)):
                yield partial(_of_noun, node, head, Noun(each.table, each.plural))
            elif not head.parts[1:]:
                yield from _as_role(context, node, each)
    elif head.kind == "attributes":
        wanted = [each for each in head.tokens if tables_of(each)]
        for table in tables_of(wanted[0]):
            if all(table in tables_of(each) for each in wanted):
                yield partial(_of_attributes, node, table, wanted)
        for each in token.senses.get("FIELD", []) if "NOUN" not in token.senses else []:
            yield from _as_role(context, node, each) if len(wanted) == 1 else ()
    elif head.kind == "VALUE":
        yield from (
            partial(_of_name, node, token, name) for name in tables if _may_name(token, name)
        )
    elif head.kind in ("ANYONE", "WHO"):
        for name in [name for name, rows in tables.items() if rows.table.people and rows.count]:
            yield partial(_of_anyone, node, name)
    else:
        yield partial(_of_pronoun, node, head, mood)


def _of_anyone(node: Node, table: str, _: Context) -> Group:
    return Group(table, node, plural=node.token.words in ("people", "everyone", "everybody"))


def _may_name(token: Token, table: str) -> bool:
    first = token.items[0]
    homes = [getattr(each, "table", table) for each in first.values]
    return table in homes


def _of_noun(node: Node, head: Node, noun: Noun, context: Context) -> Group:
    group = Group(noun.table, node, noun.plural)
    if noun.having:
        group.filters.append(Is(noun.having.field, (noun.having.value,)))
        context.cost += 1
    if name := head.find("VALUE"):
        _name(context, group, name.token)
    return group


def _as_role(
    context: Context, node: Node, attribute: Attribute
) -> Iterator[Callable[[Context], Group]]:
    link = context.table(attribute.table).by_name[attribute.field].link
    if link and context.table(link).people:
        role = replace(attribute, plural=False)
        yield lambda _: Group(link, node, attribute.plural, role=role)


def _of_attributes(node: Node, table: str, wanted: list[Token], context: Context) -> Group:
    context.cost += "NOUN" in wanted[0].senses
    return Group(table, node, wanted=wanted)


def _of_name(node: Node, token: Token, table: str, context: Context) -> Group:
    group = Group(table, node, plural=bool(token.listed))
    try:
        _name(context, group, token, exact=True)
    except LookupError:
        raise Misread() from None
    return group


def _name(context: Context, group: Group, token: Token, exact: bool = False) -> None:
    from writers.builtin.meaning.values import Lead, valued

    table = context.table(group.table)
    fields = {"id", table.label, table.unique, cited_field(table)} & table.by_name.keys()
    if exact and "{id}" not in table.cited_as:
        fields.discard("id")
    if exact and table.part_of:
        fields.discard(table.label)
    lead = Lead(frozenset(Attribute(table.name, name) for name in fields), owner=True)
    group.filters.append(valued(context, table.name, token, lead))
    group.is_name = group.definite = True
    if table.people or token.listed:
        group.plural = True


def _of_pronoun(node: Node, head: Node, mood: Mood, context: Context) -> Group:
    words = head.token.words
    plural = words not in ("it", "one", "that", "this", "that one", "this one")
    if head.kind != "THEM" and mood.like:
        if len(node.tokens) == 1 and head.kind == "ONES":
            raise Misread()
        return Group(mood.like, node, plural, definite=not plural)
    focus = context.focus
    if not focus or head.kind == "OWNER":
        raise Misread(f"It cannot tell what “{head.token.text}” refers to. Name the records.")
    return Group(focus.table, node, plural, source=focus, definite=not plural, is_name=focus.single)
