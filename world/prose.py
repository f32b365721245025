"""What a text is about: its words, without those that every text has."""

import re

from world.values import fold

_FILLER = frozenset(
    re.findall(
        r"\w+",
        "a about an and any are as at be by can could do does for from get has have how i if in is "
        "it its long many may me much must my of on or our s should that the their there this to "
        "us was we what when where which who whom why will with would you your",
    )
)


def words_of(text: str) -> list[str]:
    """Each once. All of them, if it has nothing but filler."""
    words = list(dict.fromkeys(re.findall(r"[^\W_]+", fold(text))))
    return [word for word in words if word not in _FILLER] or words


def stems_of(text: str) -> list[str]:
    """How its words start, so that "returns" finds "returned"."""
    return list(
        dict.fromkeys(re.sub(r"(?<=\w{3})(ing|ed|es|s|e|y)$", "", w) for w in words_of(text))
    )


def shared(stems: list[str], text: str) -> int:
    """How many of them start a word of the text."""
    folded = fold(text)
    return sum(bool(re.search(rf"\b{stem}", folded)) for stem in stems)


def sentences_of(text: str) -> list[str]:
    return [each.strip(" -*") for each in re.split(r"(?<=[.!?])\s+|\n\s*(?=[-*#|\n])", text)]
