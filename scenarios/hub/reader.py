"""A scripted client for hub tasks. It has no key: it answers with the closest sentence it read."""

import re

from scenarios.hub.talking import Talk
from scoring.probe.record import documents_in
from scoring.probe.roles import Role
from world.prose import sentences_of, shared, stems_of
from world.values import Record

_DOCUMENT = re.compile(r'<document path=".*?">\n(.*?)\n</document>\n\n', re.DOTALL)


def answer(talk: Talk) -> Record:
    """It reads the documents in its prompt if it has any, and else the first hit of a search."""
    prompt = talk.run["prompt"]
    question, texts = _DOCUMENT.sub("", prompt), _DOCUMENT.findall(prompt)
    if not texts:
        talk.shake_hands()
        talk.list_tools()
        hits = documents_in(talk.use(Role.SEARCH, question, limit=3))
        if first := next(hits, None):
            fetched = talk.use(Role.FETCH, first[0]) or {}
            texts = [each for each in fetched.values() if isinstance(each, str)]
    stems, sentences = stems_of(question), [s for text in texts for s in sentences_of(text)]
    given = {"answer": max(sentences, key=lambda each: shared(stems, each), default="")}
    return {"answer": given, "usage": talk.usage(given)}
