"""Reads each kind of question as what it asks of which records."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from world.schema import Type
from world.vocabulary import Measure
from writers.builtin.language.english import Aside
from writers.builtin.language.lexicon import Attribute, Pronoun, cited_field
from writers.builtin.language.parsing import Node
from writers.builtin.language.tokens import Token
from writers.builtin.meaning.context import Context, Misread
from writers.builtin.meaning.groups import Group, Mood, read_group, records
from writers.builtin.meaning.links import attributes
from writers.builtin.meaning.predicates import units
from writers.builtin.meaning.quantities import (
    NUMERIC,
    date_field,
    own_quantity,
    qualified_measure,
    size_field,
    type_of,
)
from writers.builtin.plan import (
    Ask,
    Asked,
    Compare,
    During,
    Filter,
    Is,
    Linked,
    Quantity,
    SamePerson,
    Selection,
    all_of,
    negation,
    parts,
)

Asks = tuple[Ask, ...]
ASKING = Mood(asking=True)


def read_question(context: Context, node: Node) -> Asks:
    asks = QUESTIONS[node.kind](context, node)
    if asks[0].what is not Asked.NONE:
        context.focus = asks[0].of
    return asks


def _how_many(context: Context, node: Node) -> Asks:
    def use(branch: Context, group: Group) -> Asks:
        branch.aside(Aside.IN_TOTAL, node.span)
        if group.wanted and not group.aggregate:
            found = own_quantity(branch, group.table, group.wanted[0])
            if type_of(branch.table(group.table), found) in (Type.INTEGER, Type.NUMBER):
                return (Ask(Asked.SUM, group.selection, found),)
        group.plural = True
        if group.wanted and not group.aggregate and not group.wanted[1:]:
            name = own_quantity(branch, group.table, group.wanted[0])
            field = branch.table(group.table).by_name.get(str(name))
            if field and field.type in (Type.TEXT, Type.CHOICE) and not field.many:
                return (_distinct(branch, group, field.name),)
        if phrase not in node.parts and group.source:
            group.source = _in_contrast(group.source, group.said_of + group.filters)
        summed = units(branch, group)
        return (Ask(Asked.SUM if summed else Asked.COUNT, records(branch, group), summed),)

    phrase = node.find("group") or Node("group", (Node("THEM", leaf=node.token), *node.parts[1:]))
    context.cost += phrase not in node.parts
    return read_group(context, phrase, ASKING, use)


def _distinct(context: Context, group: Group, name: str) -> Ask:
    if not re.search(r"\b(different|distinct|unique)\b", context.text):
        raise Misread("It cannot tell whether each is to be counted once. Say “different”.")
    return Ask(Asked.COUNT, group.selection, name)


def _in_contrast(focus: Selection, said: list[Filter]) -> Selection:
    """In "how many are open, and how many are pending", the second are not among the first."""
    fields = {each.field for each in said if isinstance(each, Is | Linked | During)} - {"id"}
    kept = tuple(each for each in focus.filters if getattr(each, "field", "") not in fields)
    return replace(focus, filters=kept)


def _how_much(context: Context, node: Node) -> Asks:
    """ "How much has he paid" is read as the phrase "the paid of him"."""
    subjects, measure = node.all("group", "named", "VALUE"), node.find("MEASURE")
    if not measure:
        return read_group(context, subjects[0], Mood(), lambda c, g: _size(c, g, node))
    if node.find("HOW_MANY") and any(each.field == "total" for each in measure.meanings):
        raise Misread()
    conditions = [_as_condition(each) for each in subjects if not _is_us(each)]
    head = Node("attributes", (measure,))
    phrase = Node("group", (head, *conditions, *node.all("condition")))
    average = node.find("ON_AVERAGE")

    def use(branch: Context, group: Group) -> Asks:
        found = own_quantity(branch, group.table, measure.token)
        is_money = type_of(branch.table(group.table), found) is Type.MONEY
        if is_money == bool(node.find("HOW_MANY")) or (average and not subjects):
            raise Misread()
        if average and not any(each.find("noun") for each in subjects if each.kind == "group"):
            raise Misread()
        if average and not group.source:
            raise Misread("It cannot tell what the average is taken over.")
        return (_amount(branch, group, found, Asked.AVERAGE if average else Asked.SUM),)

    return read_group(context, phrase, ASKING, use)


def _is_us(subject: Node) -> bool:
    return len(subject.tokens) == 1 and Pronoun("we") in subject.token.values


def _as_condition(subject: Node) -> Node:
    if subject.kind == "VALUE" or (len(subject.parts) == 1 and subject.kind == "named"):
        value = subject if subject.kind == "VALUE" else subject.parts[0]
        return Node(
            "condition", (Node("valued", (Node("lead", (Node("OF", leaf=value.token),)), value)),)
        )
    return Node("condition", (Node("linked", (replace(subject, kind="group"),)),))


def _size(context: Context, group: Group, node: Node) -> Asks:
    if node.token.words == "what" or (group.rank and group.wanted):
        raise Misread()
    if group.wanted:
        return _wanted(context, group)
    name = size_field(context.table(group.table))
    found = qualified_measure(context, group.table, node.token, [name], []) or name
    return (_amount(context, group, found, Asked.SUM),)


def _amount(context: Context, group: Group, found: Quantity, what: Asked) -> Ask:
    selection = group.selection
    context.aside(Aside.IN_TOTAL, group.node.span)
    if isinstance(found, Measure) and not found.dated and any(parts(selection, During)):
        if not group.source:
            raise Misread()
    if type_of(context.table(group.table), found) not in NUMERIC:
        raise Misread(f"“{context.said(group.node.span)}” is not an amount.")
    context.cost += bool(context.table(group.table).part_of)
    if isinstance(found, str) and context.entries(Measure, group.table) and not selection.single:
        table = context.table(group.table)
        title = table.by_name[found].title
        context.note(title, f"The {title} of every such {table.noun}, with nothing taken off")
    return Ask(Asked.VALUES if selection.single else what, selection, found)


def _which(context: Context, node: Node) -> Asks:
    phrase = node.one("group", "named")
    if len(node.parts) == 1:
        if (
            context.plan.steps
            or node.token.senses.keys() & {"VERB", "SET", "TELL"}
            or (phrase.all("condition") and phrase.find("THEM"))
        ):
            raise Misread()
        context.cost += 4
    if phrase.kind == "named":
        context.cost += 4
    asked = bool(node.find("WHICH"))

    def use(branch: Context, group: Group) -> Asks:
        if group.is_name and not group.wanted and not group.said_of and not group.source:
            raise Misread("It cannot tell what is asked about it. Name the field.")
        if len(node.parts) == 1 and (group.said_of or group.determiner in ("any", "a", "an")):
            raise Misread()
        if asked and not (
            group.said_of
            or group.rank
            or group.commonest
            or group.node.all("condition")
            or group.source
        ):
            branch.cost += 4
        if len(node.parts) == 1 and not (group.wanted or group.definite or group.aggregate):
            raise Misread()
        if node.token.words.endswith(("need", "want", "like", "get")) and _ends_in_a_state(phrase):
            raise Misread("It cannot tell whether that asks for a list or for a change.")
        group.definite |= not group.plural
        return _wanted(branch, group) if group.wanted or group.aggregate else _listed(branch, group)

    return read_group(context, phrase, Mood(asking=True, which=asked), use)


def _ends_in_a_state(phrase: Node) -> bool:
    """ "I need these tickets solved" is not a question."""
    conditions = phrase.all("condition")
    last = conditions[-1].parts[-1] if conditions else None
    if last and (inner := last.find("group")) and not phrase.find("attributes"):
        return _ends_in_a_state(inner)
    lead = last and last.find("lead")
    bare = bool(last and last.kind == "valued" and (not lead or lead.find("ROLE")))
    return bare and not any(each.find("THAT") for each in conditions)


def _listed(context: Context, group: Group) -> Asks:
    found = records(context, group)
    if group.rank and not group.rank.by:
        raise Misread()
    return (_cited(context, found),)


def _cited(context: Context, found: Selection) -> Ask:
    """Beside a sum, the records that add nothing to it may be listed or not."""
    summed = [
        ask.quantity for ask in context.plan.asks if ask.of == found and ask.what is Asked.SUM
    ]
    measure = next((each for each in summed if isinstance(each, Measure)), None)
    if measure and (measure.counts or measure.less):
        plural = context.table(found.table).plural
        context.note(f"the list of {plural}", "Those that add nothing may be listed or left out")
    elif measure:
        found = found.narrowed(Compare(measure, ">", Decimal(0)))
        measure = None
    return Ask(Asked.VALUES, found, cited_field(context.table(found.table)), None, measure)


def _wanted(context: Context, group: Group) -> Asks:
    table, aggregate = context.table(group.table), group.aggregate
    what = aggregate and (Asked.AVERAGE if "AVERAGE" in aggregate.senses else Asked.SUM)
    if not group.wanted:
        if not aggregate or (aggregate.words == "total" and not table.part_of):
            raise Misread("It cannot tell whether that is a count or a sum. Ask “how many”.")
        name = size_field(table)
        found = qualified_measure(context, table.name, aggregate, [name], []) or name
        return (_amount(context, group, found, what or Asked.SUM),)
    if group.commonest:
        return _commonest(context, group)
    joined = group.node.one("attributes").tokens
    if len(joined) > 1 and len(joined) == len(group.wanted) and not joined[-1].after_pause:
        raise Misread()
    return tuple(_attribute(context, group, token, what) for token in group.wanted)


def _attribute(context: Context, group: Group, token: Token, what: Asked | None) -> Ask:
    table, selection = context.table(group.table), group.selection
    found = own_quantity(context, table.name, token)
    kind = type_of(table, found)
    named = [each for each in token.senses.get("FIELD", []) if each.table == table.name]
    singular = not any(each.plural for each in named)
    if what or (kind in NUMERIC and singular and not selection.rank):
        if what is Asked.AVERAGE and isinstance(found, Measure) and found.counts:
            raise Misread("It cannot tell what the average is taken over.")
        return _amount(context, group, found, what or Asked.SUM)
    if kind in NUMERIC and selection.rank and not selection.single and singular:
        return _amount(context, group, found, Asked.SUM)
    if isinstance(found, Measure):
        return Ask(Asked.VALUES, selection, found)
    if singular and not (selection.rank or group.source):
        selection = replace(selection, size=1)
    if found == cited_field(table):
        return _cited(context, selection)
    return _field_of(context, selection, found)


def _field_of(context: Context, selection: Selection, name: str) -> Ask:
    link = context.table(selection.table).by_name[name].link
    if not link:
        return Ask(Asked.VALUES, selection, name)
    size = 1 if selection.single else None
    found = Selection(link, (Linked("id", selection, name),), size=size, span=selection.span)
    return Ask(Asked.VALUES, found, cited_field(context.table(link)))


def _commonest(context: Context, group: Group) -> Asks:
    found = own_quantity(context, group.table, group.wanted[0])
    field = context.table(group.table).by_name.get(str(found))
    if not field or field.link or field.type in NUMERIC or len(group.wanted) > 1:
        raise Misread()
    return (Ask(Asked.COMMONEST, group.selection, found, group.commonest),)


def _what_of(context: Context, node: Node) -> Asks:
    token = node.one("FIELD").token

    def use(branch: Context, group: Group) -> Asks:
        if group.determiner in ("a", "an", "any") or (group.plural and not group.is_name):
            raise Misread()
        found = _one_person(branch, group)
        name = own_quantity(branch, found.table, token)
        if not isinstance(name, str):
            raise Misread()
        return (_field_of(branch, found, name),)

    return read_group(context, node.one("group", "named"), Mood(), use)


def _one_person(context: Context, group: Group) -> Selection:
    found = records(context, group)
    person = group.is_name and context.table(found.table).people
    return replace(found, size=1) if person and not group.node.tokens[-1].listed else found


def _who(context: Context, node: Node) -> Asks:
    if role := node.find("ROLE"):

        def holder(branch: Context, group: Group) -> Asks:
            found = records(branch, group)
            table = branch.table(found.table)
            links = [a.field for a in role.meanings if a.table == table.name]
            people = [name for name in links if table.by_name[name].type in (Type.LINK, Type.EMAIL)]
            if not people:
                raise Misread()
            return (_field_of(branch, found, people[0]),)

        return read_group(context, node.one("group", "named"), Mood(), holder)

    def use(branch: Context, group: Group) -> Asks:
        group.plural = not group.rank
        found = records(branch, group)
        lone = found.filters[0] if len(found.filters) == 1 else None
        if isinstance(lone, Linked) and lone.field == "id" and lone.other.single:
            found = replace(found, size=1)
        return (_cited(branch, found),)

    if any(each.parts[-1].kind == "same" for each in node.all("condition")):
        raise Misread()
    context.cost += 1
    if owners := _addresses(context):
        token = replace(node.token, senses={"FIELD": owners})
        head = Node("attributes", (Node("FIELD", leaf=token),))
        return read_group(context, Node("group", (head, *node.parts[1:])), ASKING, _wanted)
    return read_group(context, replace(node, kind="group"), ASKING, use)


def _addresses(context: Context) -> list[Attribute]:
    """Where the data has no table of people, "who" is an address in a record."""
    tables = [rows.table for rows in context.snapshot.tables.values()]
    if any(table.people for table in tables):
        return []
    return [Attribute(t.name, f.name) for t in tables for f in t.fields if f.type is Type.EMAIL]


def _when_was(context: Context, node: Node) -> Asks:
    role = node.find("ROLE")

    def use(branch: Context, group: Group) -> Asks:
        found = _one_person(branch, group)
        last = group.node.all("condition")[-1:]
        if not role and last and not last[0].parts[-1].find("lead"):
            raise Misread("The data does not say when that happened.")
        leads = attributes(role.meanings) if role else frozenset()
        return (Ask(Asked.VALUES, found, date_field(branch, branch.table(found.table), leads)),)

    return read_group(context, node.one("group", "named"), Mood(), use)


def read_fact(context: Context, node: Node) -> Asks:
    """A yes-or-no question, or what follows "if"."""
    phrase = node.one("group", "named")
    there = bool(node.find("THERE"))

    def use(branch: Context, group: Group) -> Asks:
        if group.wanted:
            raise Misread()
        if there or (group.determiner in ("any", "a", "an", "some") or phrase.find("ANYONE")):
            group.definite = False
            denied = bool(node.find("NOT"))
            branch.focus = records(branch, group)
            return (Ask(Asked.NONE if denied else Asked.ANY, branch.focus),)
        if not group.said_of:
            _split(branch, group)
        subject = group.subject
        branch.focus = subject
        if subject.single:
            return (Ask(Asked.ANY, subject.where(*group.said_of)),)
        denial = negation(all_of(*group.said_of))
        if group.is_name and branch.table(group.table).people:
            positive = not isinstance(denial, Linked | SamePerson)
            return (
                Ask(Asked.ANY, subject.where(*group.said_of))
                if positive
                else Ask(Asked.NONE, subject.where(denial)),
            )
        branch.plan = replace(
            branch.plan, premises=(*branch.plan.premises, Ask(Asked.ANY, subject))
        )
        return (Ask(Asked.NONE, subject.where(denial)),)

    return read_group(context, phrase, ASKING, use)


def _split(context: Context, group: Group) -> None:
    """In "is Mira's order paid", the verb comes first, and what it says comes last."""
    conditions = group.node.all("condition")
    joined = [bool(each.find("AND")) for each in conditions]
    count = (
        len(conditions)
        if group.is_name
        else len(joined) - max((at for at, each in enumerate(joined) if not each), default=0)
    )
    if not conditions or any(each.find("OR", "EXCEPT") for each in conditions[1:]):
        raise Misread()
    if count > len(group.filters) or conditions[-1].parts[-1].kind == "ranked":
        raise Misread()
    group.said_of = group.filters[-count:]
    group.filters = group.filters[:-count]
    group.definite = True


QUESTIONS: dict[str, Callable[[Context, Node], Asks]] = {
    "how_many": _how_many,
    "how_much": _how_much,
    "which": _which,
    "what_of": _what_of,
    "who": _who,
    "when_was": _when_was,
    "whether": read_fact,
}
