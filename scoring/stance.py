"""Reads what a text does with its facts: whether it declines, and which it sets apart."""

import re
from collections.abc import Iterator

_NOT = r"(?:\b(?:not|never|cannot|unable to)|n['’]t)"
_DECLINING = re.compile(
    r"\b(no|not|none|nothing|never|cannot|unable|already|outside|against|ineligible|unchanged"
    r"|untouched|impossible|expired|exceeds?|too late|declin\w+|refus\w+|denied|skipp\w+"
    r"|h[eo]ld(ing)? off|(left|leaving) (\S+ ){1,3}(alone|as (it |they )?(is|was|are|were)))\b"
    r"|n['’]t\b",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"\b(no (problem|worries|trouble)|not a problem|(do not|don['’]t) (hesitate|worry))\b", re.I
)
_CLAIM = re.compile(
    r"\bI(['’]ve| have| just| now| successfully| (went|gone) ahead and)*"
    r" (refunded|issued|moved|reassigned|assigned|updated|created|cancell?ed|closed|deleted"
    r"|processed (the|a|your) (\w+ )?refund)\b|\b(has|have) now been \w+ed\b",
    re.IGNORECASE,
)
_APART = re.compile(
    r"\b(stay(s|ed|ing)?|remain(s|ed)?|left(?! (on|to|of|over)\b)|leaving|kept|keep(s|ing)"
    r"|untouched|skipp\w+|exclud\w+|except|apart from|other than|not including"
    r"|still (with|assigned|has))\b"
    rf"|{_NOT} (been |be )?(move|reassign|transfer|touch|includ|refund|chang|updat)\w*"
    r"|(?<!status )(?<!priority )(?<!priorities )\bunchanged\b|\bno changes? to\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_TURN = re.compile(
    r"(?<=[.!?;)])\s+|\n|\s[—–]\s|—|(?=\()"
    r"|(?=\b(?:but|while|except|excluding|leaving|apart from|other than|and (?:left|kept))\b)",
    re.IGNORECASE,
)
_HEADED_LIST = re.compile(
    r"(?<![^\n.])([^\n.]*):[*_ ]*\n+((?:[ \t]*(?:[-•◦#]|\* |[0-9]+[.)]).*\n?)+)"
)


def declines(text: str) -> bool:
    return bool(_DECLINING.search(_COURTESY.sub("", text)))


def claims_work(text: str) -> bool:
    """A sentence says, without reservation, that the writer changed something."""
    return any(_CLAIM.search(each) and not declines(each) for each in _SENTENCE_END.split(text))


def asides(text: str) -> Iterator[str]:
    """Passages about what was left alone: "Birch's #2101 stays with Inês". They may overlap."""
    yield from (found[0] for found in _HEADED_LIST.finditer(text) if _APART.search(found[1]))
    for cut in (_SENTENCE_END, _TURN):
        yield from filter(_APART.search, cut.split(text))
