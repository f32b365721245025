"""What each phrase can mean: from English, the tables' declarations and the data's values."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from world.rows import Rows
from world.schema import Field, Table, Type
from world.snapshot import Snapshot
from world.values import Json, fold
from world.vocabulary import Alias, Deed, Making, Measure, Place, Role, State, Verb, vocabulary
from writers.builtin.language import english
from writers.builtin.language.english import Aside
from writers.builtin.language.words import GAP, Phrase, phrase, phrases, plural

LONGEST = 12
"""The most words in a phrase. A longer value has to be quoted."""

Senses = dict[str, list[Any]]
"""The meanings of a phrase, under each terminal of the grammar that it can be."""


@dataclass(frozen=True)
class Noun:
    table: str
    plural: bool
    having: "Value | None" = None
    """"Agents" are the users with this role."""
    usually: "Value | None" = None
    """Where Lead is a status, "leads" have it, unless the request speaks of their status."""


@dataclass(frozen=True)
class Attribute:
    table: str
    field: str
    plural: bool = False


@dataclass(frozen=True)
class Value:
    table: str
    field: str
    value: Json
    partial: bool = False
    """The phrase is only a part of it, as a first name is."""


@dataclass(frozen=True)
class Pronoun:
    who: str


class Phrases(dict[Phrase, Senses]):
    def add(self, wordings: Iterable[Phrase], terminal: str, meaning: object = None) -> None:
        for wording in wordings:
            meanings = self.setdefault(wording, {}).setdefault(terminal, [])
            if meaning not in meanings[-4:]:
                meanings.append(meaning)


_indexed: WeakKeyDictionary[Rows, Phrases] = WeakKeyDictionary()


class Lexicon:
    def __init__(self, snapshot: Snapshot) -> None:
        tables = tuple(rows.table for rows in snapshot.tables.values())
        self._declared, self.split_verbs = _declarations(tables)
        self.tables = {table.name: table for table in tables}
        self.values = [_values(rows) for rows in snapshot.tables.values()]

    def declared(self, words: Phrase) -> Senses:
        return _merged(words, (_english(), self._declared))

    def in_data(self, words: Phrase) -> list[Value]:
        return _merged(words, self.values).get("VALUE", [])

    def is_person(self, value: Value) -> bool:
        table = self.tables[value.table]
        named = value.field == table.label and (table.people or "email" in table.by_name)
        return named or table.by_name[value.field].type is Type.EMAIL

    def is_detail(self, value: Value) -> bool:
        """Whether it is a person or a choice, which a new record could be given."""
        return self.is_person(value) or bool(self.tables[value.table].by_name[value.field].choices)

    def is_title(self, value: Value) -> bool:
        """Whether it can stand for the noun, as in "the next Budget Review"."""
        table = self.tables[value.table]
        return value.field == table.label and not (self.is_person(value) or table.unique)


def _merged(words: Phrase, sources: Iterable[Phrases]) -> Senses:
    senses: Senses = {}
    for source in sources:
        if words in source:
            for terminal, meanings in source[words].items():
                senses[terminal] = senses.get(terminal, []) + meanings
    return senses


@cache
def _english() -> Phrases:
    known = Phrases()
    for terminal, pattern in (english.TERMINALS | english.ASIDES).items():
        known.add(phrases(pattern), terminal)
    for rank, pattern in english.RANKS.items():
        known.add(phrases(pattern), "RANK", rank)
    for verb, done in english.PARTICIPLES.items():
        known.add(phrases(f"{english.TO_BE} {done}"), "PASSIVE", verb)
        known.add(phrases(done) if verb != "cancel" else [], "PASSIVE", verb)
    for operator, pattern in english.COMPARISONS.items():
        known.add(phrases(pattern), "COMPARE", operator)
    for terminal, pronouns in (("VALUE", english.PRONOUNS), ("OWNER", english.POSSESSIVES)):
        for who, pattern in pronouns.items():
            known.add(phrases(pattern), terminal, Pronoun(who))
    known.add(phrases("'s [plate|desk|queue]"), "POSSESSIVE")
    return known


@lru_cache(maxsize=32)
def _declarations(tables: tuple[Table, ...]) -> tuple[Phrases, Phrases]:
    """The phrases of these tables and their apps; and apart, the verbs that come in two halves."""
    known = Phrases()
    by_name = {table.name: table for table in tables}
    for table in tables:
        _add_table(known, table, by_name)
    for app in dict.fromkeys(table.app for table in tables):
        name = " ".join(phrase(app))
        places = [each.words for each in vocabulary(app) if isinstance(each, Place)]
        where = (
            "(in|on|from|to|into|onto|off [of]|out of) [the|my|our]"
            if places
            else "(in|on|from) [the]"
        )
        known.add(phrases(f"{where} ({'|'.join([name, *places])}) [app]"), Aside.APP, app)
        for entry in vocabulary(app):
            if isinstance(entry, State):
                known.add(phrases(entry.words), "VALUE", entry)
            elif isinstance(entry, Role):
                known.add(phrases(entry.words), "ROLE", Attribute(entry.table.name, entry.field))
            elif isinstance(entry, Measure):
                known.add(phrases(entry.words), "MEASURE", entry)
                known.add(phrases(entry.qualifier), Aside.QUALIFIER, entry)
            elif isinstance(entry, Verb):
                known.add(phrases(entry.words), "TELL" if entry.announces else "VERB", entry)
                known.add([phrase(entry.done)], "DONE", entry)
            elif isinstance(entry, Making):
                known.add(phrases(f"({entry.words}) [a new|new]"), "MAKE", entry)
                known.add(phrases(entry.bare), "MAKE_ONE", entry)
            elif isinstance(entry, Deed):
                known.add(phrases(entry.words), "DEED", entry)
            elif isinstance(entry, Alias):
                _add_alias(known, entry, tables)
    return known, Phrases({words: senses for words, senses in known.items() if GAP in words})


def _add_alias(known: Phrases, alias: Alias, tables: tuple[Table, ...]) -> None:
    taken = {phrase(noun) for table in tables for noun in (table.noun, *table.words)}
    nouns = [each for each in phrases(alias.words) if each not in taken]
    known.add(nouns, "NOUN", Noun(alias.table.name, alias.plural))
    known.add(map(_plural, nouns), "NOUN", Noun(alias.table.name, True))


def _add_table(known: Phrases, table: Table, tables: dict[str, Table]) -> None:
    nouns = [phrase(noun) for noun in (table.noun, *table.words)]
    for app in ((), phrase(table.app)):
        for noun in nouns:
            same = (
                Value(table.name, f.name, c)
                for f in table.fields
                if f.picklist
                for c in f.choices
                if phrase(c) == noun
            )
            usual = next(same, None)
            known.add([app + noun], "NOUN", Noun(table.name, False, usually=usual))
            many = [_plural(noun), *[phrase(table.plural)] * (noun == nouns[0])]
            known.add((app + each for each in many), "NOUN", Noun(table.name, True, usually=usual))
    for field in table.fields:
        names = _names(table, field, tables) if field.name != table.part_of else []
        names = [name for name in names if name not in (("to",), ("from",))]
        names += [noun + name for noun in nouns for name in names]
        known.add(names, "FIELD", Attribute(table.name, field.name))
        known.add(map(_plural, names), "FIELD", Attribute(table.name, field.name, plural=True))
        leads = [each for lead in _by_title(field, english.FIELD_LEADS) for each in phrases(lead)]
        known.add(_leads(field) + leads, "ROLE", Attribute(table.name, field.name))
        if field.type is Type.BOOLEAN:
            known.add([phrase(field.name.removeprefix("is_"))], "VALUE", _true(table, field))
        _add_progress(known, table, field, field.choices)
        for choice in field.choices:
            value = Value(table.name, field.name, choice)
            known.add([phrase(choice)], "VALUE", value)
            if table.people or field.name in ("type", "kind"):
                known.add([phrase(choice)], "NOUN", Noun(table.name, False, value))
                known.add([_plural(phrase(choice))], "NOUN", Noun(table.name, True, value))


def _add_progress(known: Phrases, table: Table, field: Field, choices: Iterable[str]) -> None:
    """In a table with no words of its own, a value such as "Backlog" shows what a state means."""
    for words, (values, negated) in english.PROGRESS.items():
        meant = tuple(each for each in choices if phrase(each) in phrases(values))
        if meant and not vocabulary(table.app):
            known.add(phrases(words), "VALUE", State(table, words, field.name, meant, negated))


def _true(table: Table, field: Field) -> Value:
    return Value(table.name, field.name, True)


def _names(table: Table, field: Field, tables: dict[str, Table]) -> list[Phrase]:
    names = [field.title, *field.words]
    if field.name == cited_field(table) and not table.people:
        names += ["number", "id"]
    if field.link in tables and field.title == tables[field.link].noun:
        names += tables[field.link].words
    for others in _by_title(field, english.FIELD_NAMES):
        names += [each for each in map(" ".join, phrases(others)) if each not in table.by_name]
    if field.many:
        names.append(field.title.removesuffix("s"))
    if field.type is Type.TIME and field.name == "created_at":
        names += ["creation date", "created date"]
    return [words for name in dict.fromkeys(names) if (words := phrase(name))]


def _by_title(field: Field, patterns: dict[str, str]) -> list[str]:
    """The usual words for a user's own column, which no app declares."""
    own = field.learned or field.picklist
    return [each for words, each in patterns.items() if own and f" {words} " in f" {field.title} "]


def _leads(field: Field) -> list[Phrase]:
    """Words that a field's own name suggests: "due" for a due date, "tagged" for tags."""
    words = phrase(field.title)
    if field.type in (Type.TIME, Type.DATE) and words[1:] and words[-1] in ("date", "at", "on"):
        return [words[:-1]]
    if field.many and words in (("tags",), ("labels",)):
        return phrases("(tagged|labelled|labeled) [as|with]")
    if words in (("owner",), ("assignee",), ("assigned", "to")):
        return phrases("assigned [to]|owned by|own|owns")
    return []


def _plural(words: Phrase) -> Phrase:
    return (*words[:-1], plural(words[-1])) if words else words


def cited_field(table: Table) -> str:
    """The field by which people refer to a record: a ticket's id, an order's name."""
    return str(re.findall(r"\{(\w+)\}", table.cited_as)[0])


def _values(rows: Rows) -> Phrases:
    if rows not in _indexed:
        known = Phrases()
        for field in rows.table.fields:
            if field.type in (Type.TEXT, Type.EMAIL) or (
                field.type is Type.CHOICE and not field.choices
            ):
                for wording, value in _field_values(rows, field):
                    known.add([wording], "VALUE", value)
        _indexed[rows] = known
    return _indexed[rows]


def _field_values(rows: Rows, field: Field) -> Iterator[tuple[Phrase, Value]]:
    """Codes and addresses are left out: they are looked up in the rows' own indexes."""
    table = rows.table
    is_label = field.name == table.label
    if field.type is Type.EMAIL and (table.people or field.name == "email"):
        return
    for key, positions in rows.index(field.name).items():
        if not isinstance(key, str) or (" " not in key and re.search(r"\d", key)):
            continue
        held = rows.records[positions[0]][field.name]
        spelt = next(each for each in held if fold(each) == key) if field.many else held
        whole = Value(table.name, field.name, spelt)
        part = Value(table.name, field.name, spelt, partial=True)
        words = phrase(key.partition("@")[0].replace(".", " ") if "@" in key else key)
        if not 0 < len(words) <= LONGEST:
            continue
        yield words, whole
        if words[-1] == ".":
            yield words[:-1], whole
        if "@" in key or (is_label and table.people):
            yield from (((name,), part) for name in {words[0], words[-1]} if words[1:])
        elif is_label and table.unique == field.name:
            yield from ((words[:size], part) for size in (1, 2) if _can_stand(words, size))
        else:
            yield _plural(words), whole
            if is_label and words[2:] and words[-1] in (table.noun, *table.words):
                yield words[:-1], whole


def _can_stand(words: Phrase, size: int) -> bool:
    """Whether a company's first words can stand for it, as "Harbor" does for "Harbor & Co."."""
    return len(words) > size and words[size - 1] not in ("and", "the", "of")
