"""Puts a sentence's words in the order that the grammar has, and settles which word is a verb."""

from dataclasses import replace

from writers.builtin.language.lexicon import Lexicon
from writers.builtin.language.tokens import Sentence, Token

_WISHES = ("i would like", "i want", "i need", "we need", "we want", "get", "have")


def reorder(sentence: Sentence, lexicon: Lexicon) -> Sentence:
    tokens = _in_the_active(_date_last(_me_first(list(sentence.tokens))), lexicon)
    return replace(sentence, tokens=tuple(_as_verb(tokens, at) for at in range(len(tokens))))


def _me_first(tokens: list[Token]) -> list[Token]:
    """ "Kofi and I have met" is "I have met Kofi"."""
    words = [token.words for token in tokens]
    for at in range(len(tokens) - 3):
        if "VALUE" in tokens[at].senses and words[at + 1 : at + 3] == ["and", "i"]:
            for end in range(at + 3, min(at + 6, len(tokens))):
                if words[end] in ("met", "met up", "caught up"):
                    return [*tokens[:at], *tokens[at + 2 : end + 1], tokens[at], *tokens[end + 1 :]]
    return tokens


def _date_last(tokens: list[Token]) -> list[Token]:
    """ "On Friday, cancel my first meeting" is about the meeting on Friday."""
    nouns = [at for at, token in enumerate(tokens) if "NOUN" in token.senses]
    if len(nouns) != 1 or nouns[0] < 2 or tokens[0].senses.keys() - {"TOLD", "REPORT"} != {"WHEN"}:
        return tokens
    if not (tokens[1].after_pause or tokens[1].text[0].isupper()):
        return tokens
    return [*tokens[1 : nouns[0] + 1], tokens[0], *tokens[nouns[0] + 1 :]]


def _in_the_active(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """ "It needs to be pushed back" is "push it back"."""
    for at, token in enumerate(tokens):
        if at and "PASSIVE" in token.senses:
            wished = tokens[0].words in _WISHES
            if " be " not in f" {token.words}" and (not wished or "BE" in tokens[at - 1].senses):
                return tokens
            verb, start = token.senses["PASSIVE"][0], tokens[0].span[0]
            active = Token(token.text, verb, (start, start), lexicon.declared((verb,)))
            return [active, *tokens[wished:at], *tokens[at + 1 :]]
    return tokens


def _as_verb(tokens: list[Token], at: int) -> Token:
    """ "Email" is a verb in "email Kofi", and "send" makes something in "send an email"."""
    token, following = tokens[at], tokens[at + 1 : at + 2]
    opens = not at or token.after_pause or tokens[at - 1].words in ("and", "then", "otherwise")
    keep = set(token.senses)
    if "MAKE_ONE" in keep and "NOUN" in keep:
        person = any("VALUE" in each.senses and "QUOTE" not in each.senses for each in following)
        if opens and not token.determiner and person:
            keep = {"MAKE_ONE", "TELL"}
        elif token.determiner:
            keep -= {"MAKE_ONE", "DEED", "VALUE"}
    elif "MAKE" in keep:
        made = {each.table.name for each in token.senses["MAKE"]}
        nouns = [each for each in tokens[at + 1 : at + 3] if each.determiner in ("a", "an")]
        if any(noun.table in made for each in nouns for noun in each.senses.get("NOUN", [])):
            keep = {"MAKE", "TELL"}
    return replace(
        token, senses={name: each for name, each in token.senses.items() if name in keep}
    )
