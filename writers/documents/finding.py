"""Holds a fact to the documents: one that is about the question must say it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from world.prose import sentences_of, shared
from world.values import Record, listed
from writers.documents.facts import Fact, whole
from writers.writer import Request, Unanswerable


@dataclass(frozen=True)
class Passage:
    path: str
    sentence: str
    value: str
    section_fit: int
    """How many of the question's words its section has, with the document's title."""
    sentence_fit: int


def enough(stems: list[str]) -> int:
    """Half of the question's words, and no more than three: questions are often wordy."""
    return min((len(stems) + 1) // 2, 3)


def passages(documents: Sequence[Record], pattern: str, stems: list[str]) -> list[Passage]:
    """Wherever such a value is, the closest to the question first."""
    found = [each for document in documents for each in _within(document, pattern, stems)]
    return sorted(found, key=lambda each: (-each.sentence_fit, -each.section_fit))


def support(request: Request, fact: Fact, documents: Sequence[Record], stems: list[str]) -> Passage:
    """Where it is said. If it is not, the rejection offers what the documents say instead."""
    said = passages(documents, fact.pattern, stems)
    own = next((each for each in said if each.section_fit >= enough(stems)), None)
    others = (
        each
        for each in passages(documents, fact.sort, stems)
        if each.section_fit >= enough(stems) and not re.fullmatch(fact.pattern, each.value)
    )
    rival = next(others, None)
    # A sentence that is plainly closer to the question outranks a chance mention.
    if own and not (rival and rival.sentence_fit > own.sentence_fit + 1):
        return own
    why = f"No document says “{fact.text}”."
    if said:
        where = listed(list(dict.fromkeys(each.path for each in said))[:3])
        why = f"“{fact.text}” is in {where}, but not where the question’s words are."
    if rival is None:
        raise Unanswerable(f"{why} Use the documents’ own words, or add the document.")
    criteria = (request.criteria or "").replace(fact.text, rival.value)
    raise Unanswerable(
        f"{why} {rival.path} says: “{rival.sentence[:300]}”", replace(request, criteria=criteria)
    )


def _within(document: Record, pattern: str, stems: list[str]) -> Iterator[Passage]:
    finder = re.compile(whole(pattern))
    for section in document["body"].split("\n#"):
        if not finder.search(section.lower()):
            continue
        fit = shared(stems, f"{document['title']} {section}")
        for sentence in sentences_of(section):
            for value in finder.findall(sentence.lower()):
                line = " ".join(sentence.split())
                yield Passage(document["path"], line, value, fit, shared(stems, sentence))
