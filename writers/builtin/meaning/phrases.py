"""Reads each kind of predicate in the grammar as a filter on its group."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from world.schema import Type
from world.vocabulary import Measure, Personal, State
from writers.builtin.language.english import OVERDUE
from writers.builtin.language.lexicon import Attribute, Pronoun
from writers.builtin.language.parsing import Node
from writers.builtin.language.tokens import Bound
from writers.builtin.language.words import phrases
from writers.builtin.meaning.context import Context, Misread
from writers.builtin.meaning.group import Group, Mood, records
from writers.builtin.meaning.links import attributes, holders_of, paths
from writers.builtin.meaning.modifiers import ranking
from writers.builtin.meaning.nouns import read_group
from writers.builtin.meaning.predicates import (
    cited_in,
    citing,
    during,
    related,
    saying,
    tally,
    texts,
    within,
)
from writers.builtin.meaning.quantities import DATED, NUMERIC, quantity, size_field, type_of
from writers.builtin.meaning.timing import schedule_of, timed
from writers.builtin.meaning.values import Lead, on_scale, valued
from writers.builtin.plan import (
    Filter,
    Is,
    Linked,
    Quantity,
    Rank,
    Selection,
    Tally,
    all_of,
    any_of,
    negation,
)

_NESTED = Mood(nested=True)
_HAVING = ("has", "have", "had", "with")


@dataclass(frozen=True)
class Phrase:
    context: Context
    group: Group
    node: Node
    denied: bool
    excepting: bool
    previous: Node | None
    condition: Node

    @property
    def table(self) -> str:
        return self.group.table

    @property
    def lead(self) -> Node | None:
        return self.node.find("lead")

    @property
    def negated(self) -> bool:
        nots = self.node.all("NOT") + (self.lead.all("NOT") if self.lead else [])
        return bool((self.denied + len(nots)) % 2)

    @property
    def fields(self) -> frozenset[Attribute]:
        """The fields that its own words name."""
        named = (self.lead or self.node).find("ROLE", "FIELD") or self.node.find("FIELD")
        if self.lead and self.lead.find("CALLED"):
            return frozenset({Attribute(self.table, self.context.table(self.table).label)})
        if self.lead and not named and (own := self._preposition()):
            return frozenset({Attribute(self.table, own)})
        return attributes(named.meanings) if named else frozenset()

    def _preposition(self) -> str:
        """Of mail, "from" and "to" name fields. A meeting is "with" its attendees."""
        words, table = self.node.token.words, self.context.table(self.table)
        people = [f for f in table.fields if f.type is Type.EMAIL]
        if not self.node.find("VALUE") or words not in ("from", "to", "with"):
            return ""
        if words == "with" and schedule_of(self.context, self.table):
            return people[0].name
        return next((f.name for f in people if words in (f.name, *f.words)), "")

    @property
    def links(self) -> frozenset[Attribute]:
        """The links by which it may reach other records."""
        context, role = self.context, self.group.role
        if self.fields or role:
            return self.fields or frozenset({role} if role else ())
        tables = context.snapshot.tables
        hops = [p[0] for name in tables for p in paths(context, self.table, name) if len(p) == 1]
        incoming = [hop.link for hop in hops if hop.link and not hop.forward]
        held = [link for link in incoming if holders_of(context, link)]
        if self.group.node.kind == "group" and self.group.node.find("WHO", "ANYONE"):
            return frozenset(held if self.condition.token.words in ("has", "have") else ())
        wanted = {each.field: each.values for each in self.group.filters if isinstance(each, Is)}
        if not (held and wanted):
            return frozenset()
        # Of the links to these people, only those that some record uses can be meant.
        ids = [record["id"] for record in context.data.rows(self.table, **wanted)]
        used = [link for link in incoming if context.data.rows(link.table, **{link.field: ids})]
        return frozenset(used) if any(link.table == held[0].table for link in used) else frozenset()

    def signed(self, found: Filter) -> Filter:
        return negation(found) if self.negated else found


def _valued(phrase: Phrase) -> Filter:
    context, node, token = phrase.context, phrase.node, phrase.node.one("VALUE", "OWNER").token
    if phrase.lead and phrase.lead.find("TO") and not phrase.fields and not phrase.group.wanted:
        raise Misread()
    if phrase.lead and phrase.lead.find("FIELD") and node.find("FIELD"):
        raise Misread()
    if phrase.group.wanted and "MEASURE" in token.senses and not phrase.lead:
        raise Misread()
    bare = len(phrase.condition.tokens) == 1
    if bare and Pronoun("me") in token.values:
        raise Misread()
    if bare and not any(isinstance(each, State) for each in token.items[0].values):
        context.cost += 2
    lead = Lead(
        phrase.fields, bool(node.find("OWNER")), negated=phrase.negated, excepting=phrase.excepting
    )
    if not (scale := node.find("COMPARE", "OR_MORE", "OR_LESS")):
        return valued(context, phrase.table, token, lead)
    operator = {"OR_MORE": ">=", "OR_LESS": "<="}.get(scale.kind) or scale.meanings[0]
    found = valued(context, phrase.table, token, replace(lead, negated=False))
    return phrase.signed(on_scale(context, phrase.table, found, operator))


def _dated(phrase: Phrase) -> Filter:
    context, token, group = phrase.context, phrase.node.one("WHEN").token, phrase.group
    who, lead = phrase.node.find("VALUE"), phrase.lead
    denied = phrase.negated or group.node.kind == "deed"
    if token.words.startswith("for ") and not denied:  # "overdue for 3 days" is no date
        raise Misread()
    if (who and not _is_us(who)) or (lead and lead.find("TO", "CALLED")):
        raise Misread()
    fields, before = phrase.fields, phrase.previous
    verb = before and next((t for t in before.tokens if "ROLE" in t.senses), None)
    from_ = bool(phrase.lead) and phrase.node.token.words == "from"
    if not fields and before and not from_:
        if verb:
            fields = attributes(verb.senses["ROLE"])
            dates = any(context.table(a.table).by_name[a.field].type in DATED for a in fields)
            fields = fields if dates or not context.entries(Personal, group.table) else frozenset()
            at_birth = Attribute(group.table, context.table(group.table).part_of)
            fields = frozenset() if at_birth in fields else fields
        elif _is_state(before) and not (
            token.words.startswith(("older", "newer"))
            or tuple(token.words.split()) in phrases(OVERDUE)
            or context.entries(Personal, group.table)
            or phrase.condition.find("AND")
        ):
            raise Misread(
                f"The data does not say when a record became “{before.tokens[-1].text}”. Say "
                f"which date “{token.text}” is about, as in “created {token.text}”."
            )
    table = context.table(group.table)
    if table.people and not (
        (fields and all(each.table == table.name for each in fields)) or phrase.fields
    ):
        raise Misread(f"It cannot tell which date “{token.text}” is about.")
    return phrase.signed(during(context, group.table, token, fields))


def _is_us(who: Node) -> bool:
    return any(Pronoun(each) in who.token.values for each in ("we", "me"))


def _timed(phrase: Phrase) -> Filter:
    own = [each.field for each in phrase.fields if each.table == phrase.table]
    if phrase.fields and not own:
        raise Misread()
    return phrase.signed(
        timed(phrase.context, phrase.table, phrase.node.parts[-1], "".join(own[-1:]))
    )


def _is_state(condition: Node) -> bool:
    """In "solved last week" the date is that of the solving, not of the ticket."""
    predicate = condition.parts[-1]
    return (predicate.kind == "valued" and not predicate.find("lead")) or (
        predicate.kind == "valued" and predicate.token.words == "by"
    )


def _bounded(phrase: Phrase) -> Filter:
    context, node = phrase.context, phrase.node
    if number := node.find("NUMBER"):
        bound = Bound((("==", number.meanings[0].value),), number.meanings[0].unit)
        if not bound.unit and not (phrase.fields or node.find("MEASURE")):
            raise Misread()
    else:
        bound = node.one("BOUND").meanings[0]
    named = node.all("MEASURE", "FIELD") + (phrase.lead.all("FIELD") if phrase.lead else [])
    found: Quantity
    if other := node.find("group"):
        found = read_group(
            context, other, _NESTED, lambda c, g: tally(c, phrase.table, g, phrase.links)
        )
    elif named:
        found = quantity(context, phrase.table, named[-1].token)
    elif phrase.fields:
        raise Misread()
    else:
        found = size_field(context.table(phrase.table))
        context.note(node.tokens[-1].text, f"By {found.replace('_', ' ')}")
    return phrase.signed(within(context, phrase.table, found, bound))


def _linked(phrase: Phrase) -> Filter | None:
    context, group, node = phrase.context, phrase.group, phrase.node
    if phrase.lead and phrase.lead.find("TO") and not phrase.fields and not group.wanted:
        raise Misread()
    draws = bool(group.wanted or group.node.find("ONES")) and not (group.source or phrase.fields)
    draws &= not phrase.negated and not (phrase.lead and phrase.lead.token.words in _HAVING)

    def use(branch: Context, other: Group) -> Filter | Selection:
        if node.find("CITED"):
            return cited_in(branch, group.table, records(branch, other))
        if node.find("MENTIONING", "ABOUT"):
            branch.cost += 5
            return citing(branch, group.table, records(branch, other))
        if other.table == group.table and (link := _container(phrase, other)):
            return Linked(link, records(branch, other))
        if draws and other.table == group.table and not other.wanted and not other.aggregate:
            return other.selection
        return related(branch, group.table, other, phrase.links)

    found = read_group(context, node.one("group"), _NESTED, use)
    if isinstance(found, Selection):
        group.source = found
        return None
    return phrase.signed(found)


def _container(phrase: Phrase, other: Group) -> str:
    """In "the files in the Finance folder", the noun is also the name of a link."""
    head = other.node.find("noun")
    named = head.token.senses.get("FIELD", []) if head and phrase.node.token.words == "in" else []
    fields = phrase.context.table(phrase.table).by_name
    own = [each.field for each in named if each.table == phrase.table]
    return next((name for name in own if fields[name].link == phrase.table), "")


def _performed(phrase: Phrase) -> Filter | None:
    context, first = phrase.context, phrase.node.parts[0]
    if first.kind == "group":
        use = lambda branch, other: related(branch, phrase.table, other, phrase.links)  # noqa: E731
        return phrase.signed(read_group(context, first, _NESTED, use))
    if Pronoun("we") in first.token.values and not phrase.negated:
        return None
    if _is_us(first) and context.entries(Personal, phrase.table) and phrase.node.find("ROLE"):
        raise Misread()
    lead = Lead(phrase.fields, owner=True, negated=phrase.negated)
    return valued(context, phrase.table, first.token, lead)


def _measured(phrase: Phrase) -> Filter | None:
    """In "the amount that Omar has paid", the verb says which amount."""
    group, who = phrase.group, phrase.node.find("VALUE")
    if [each.words for each in group.wanted] not in (["amount"], ["total"]) or phrase.negated:
        raise Misread()
    group.wanted = [phrase.node.one("MEASURE").token]
    if not who or Pronoun("we") in who.token.values:
        return None
    return valued(phrase.context, group.table, who.token, Lead(owner=True))


def _filled(phrase: Phrase) -> Filter:
    own = [each.field for each in phrase.fields if each.table == phrase.table]
    if len(own) != 1:
        raise Misread()
    phrase.context.cost += 1
    return phrase.signed(negation(Is(own[0], (None,))))


def _worded(phrase: Phrase) -> Filter:
    context, node, token = phrase.context, phrase.node, phrase.node.one("VALUE", "NOUN").token
    table = context.table(phrase.table)
    known = "TITLE" in token.senses and " " in token.words
    if token.determiner and not token.literal and not known:
        raise Misread()
    fields = tuple(each.field for each in phrase.fields if each.table == table.name)
    if node.find("FIELD") and not (fields and set(fields) <= set(texts(table))):
        raise Misread()
    exact = all(each.literal and (each.literal.quoted or each.literal.code) for each in token.items)
    exact |= known
    if not exact and node.token.words.startswith(("includ", "contain")) and not fields:
        raise Misread()
    if node.find("ABOUT") and not exact and phrase.group.plural:
        raise Misread(
            f"It cannot judge what is “about {token.text}”. Say “that mention {token.text}” to "
            "look for those words."
        )
    context.cost += 3
    found = [saying(context, table.name, item, fields) for item in token.items]
    return phrase.signed(all_of(*found) if token.joiner == "and" else any_of(*found))


def _ranked(phrase: Phrase) -> None:
    context, group, node = phrase.context, phrase.group, phrase.node
    named, other = node.find("FIELD", "MEASURE"), node.find("group")
    if bool(node.find("BY")) != bool(group.rank):
        raise Misread()
    if phrase.condition.token.words in ("is", "was", "has") and not group.wanted:
        group.plural = False
    if word := node.find("RANK"):
        group.rank = ranking(context, group.table, word.token, named.token if named else None)
        return
    descending = group.rank.descending if group.rank else not node.find("FEWEST")
    by: Quantity
    if other and group.wanted:
        group.source = read_group(context, other, _NESTED, lambda _, g: _own(group, g))
        group.commonest = Rank("", descending)
        return
    if other:
        by = read_group(
            context, other, _NESTED, lambda c, g: tally(c, group.table, g, phrase.links)
        )
    else:
        by = quantity(context, group.table, node.one("FIELD", "MEASURE").token)
    if group.wanted and not node.find("BY") and isinstance(by, Measure):
        group.commonest = Rank(by, descending)
        return
    if type_of(context.table(group.table), by) not in NUMERIC:
        raise Misread()
    if isinstance(by, Tally):
        _note_tally(context, group, by, descending)
    group.rank = Rank(by, descending)


def _own(group: Group, other: Group) -> Selection:
    if other.table != group.table or other.wanted:
        raise Misread()
    return other.selection


def _note_tally(context: Context, group: Group, by: Tally, descending: bool) -> None:
    table = context.table(group.table)
    if table.people:
        context.note(f"each {table.noun}", "Two accounts of one name are counted apart")
    if not descending and not any(isinstance(each, Is) for each in group.filters):
        others = context.table(by.of.table).plural
        context.note("the fewest", f"Among the {table.plural} that have any {others} at all")
        group.filters.append(Linked("id", Selection(by.of.table), by.link))


PREDICATES: dict[str, Callable[[Phrase], Filter | None]] = {
    "valued": _valued,
    "dated": _dated,
    "timed": _timed,
    "bounded": _bounded,
    "linked": _linked,
    "performed": _performed,
    "measured": _measured,
    "filled": _filled,
    "worded": _worded,
    "ranked": _ranked,
}
