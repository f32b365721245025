"""Rules out, by their words alone, derivations that no data could make sense of.

Parses multiply, so each one dropped here saves many readings.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from writers.builtin.language.lexicon import Pronoun

if TYPE_CHECKING:
    from writers.builtin.language.parsing import Node, Parts

_UNJOINED = ("exception", "otherwise", "keeping", "reason")


def is_plausible(rule: str, parts: Parts) -> bool:
    return all(test(parts) for test in _TESTS.get(rule, ()))


def _kinds(parts: Parts) -> list[str]:
    return [part.kind for part in parts]


def _is_joined(parts: Parts) -> bool:
    """Clauses are parted by a word or a comma. Only "except" and "otherwise" need neither."""
    if parts[0].kind not in ("request", "criteria") or parts[-1].kind in _UNJOINED:
        return True
    return parts[1].kind == "THEN" or parts[1].token.after_pause


def _is_new_clause(parts: Parts) -> bool:
    """What goes on describing a new record in the same breath is one of its own features."""
    if parts[0].kind != "request" or parts[-1].kind != "further":
        return True
    return parts[-1].parts[0].kind != "feature" or _last_clause(parts[0]) not in (
        "create",
        "further",
    )


def _last_clause(node: Node) -> str:
    nested = node.kind in ("request", "conditional", "otherwise")
    return _last_clause(node.parts[-1]) if nested else node.kind


def _names_its_field(parts: Parts) -> bool:
    """In "high priority" the field follows at once. In "Kofi, the subject" it starts anew."""
    if _kinds(parts)[-2:] != ["VALUE", "FIELD"]:
        return parts[-1].kind != "FIELD"
    field, pronoun = parts[-1].token, any(isinstance(v, Pronoun) for v in parts[-2].token.values)
    return not (field.determiner or field.after_pause or pronoun)


def _quotes_its_words(parts: Parts) -> bool:
    kinds, quoted = _kinds(parts), "QUOTE" in parts[-1].token.senses
    if "SAYING" in kinds:
        return quoted and parts[-1].kind == "VALUE"
    return not (quoted and kinds[-2:] == ["PREP", "VALUE"] and "SAYING" in parts[-2].token.senses)


def _describes_people(parts: Parts) -> bool:
    """The words of a message are no part of who gets it."""
    last = parts[-1]
    if last.kind == "group" and not last.find("attributes", "ANYONE"):
        return False
    own = (
        "QUOTE" in token.senses and "TITLE" not in token.senses and not token.values[1:]
        for token in last.tokens
    )
    return last.kind not in ("group", "someone") or not any(own)


def _sets_something(parts: Parts) -> bool:
    settings = [part for part in parts if part.kind == "setting"]
    led = {"SET", "SHOULD_BE"} & set(_kinds(parts)) or settings[0].find("TO")
    return bool(led) and all(each.find("AND", "TO", "PREP") for each in settings[1:])


def _is_no_command(parts: Parts) -> bool:
    return bool(parts[1:]) or not parts[0].token.senses.keys() & {"VERB", "SET", "TELL"}


def _joins_once(parts: Parts) -> bool:
    kinds = _kinds(parts)
    joins = kinds.count("AND") + kinds.count("OR")
    return not joins or (joins == 1 and kinds[0] in ("AND", "OR"))


_TESTS: dict[str, tuple[Callable[[Parts], bool], ...]] = {
    "request": (_is_joined, _is_new_clause),
    "criteria": (_is_joined,),
    "feature": (_names_its_field, _quotes_its_words, _describes_people),
    "addressee": (_describes_people,),
    "valued": (_names_its_field,),
    "quality": (_names_its_field,),
    "update": (_sets_something,),
    "which": (_is_no_command,),
    "condition": (_joins_once,),
}
