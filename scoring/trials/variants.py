"""Harmless variants of the reference's run: things that a right agent might do differently."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from scoring.draft import Kind
from scoring.evidence import Attempt
from scoring.keys import spare
from scoring.spelling import bare, mentioned
from scoring.trials.original import Named, Original, spread
from scoring.trials.wrong_values import is_dictated
from world.calls import CallLog
from world.changes import Action
from world.copy import Copy
from world.schema import Type
from world.tool import Verb
from world.values import Json, fold

_ASKS_FOR_ORDER = re.compile(
    r"\b(in( \w+)? order|order(ed)? (them )?by|sort\w*|rank\w*|first|top|\w+cending|chronolog\w+"
    r"|alphabet\w+|\w+est to|from \w+est)\b",
    re.IGNORECASE,
)
_ASKS_FOR_REPLY = re.compile(
    r"\b(me|us|report|list|say|reply|answer|how|which|what|who|why|whether)\b", re.IGNORECASE
)
_WORD = re.compile(r"\w+")


def variants(original: Original) -> Iterator[Named]:
    yield "Reads more than it needs, and has a call refused", _with_extra_calls(original)
    if original.draft.kind is Kind.ANSWER:
        yield from _of_answer(original)
    elif original.writes:
        yield from _of_writes(original)


def _with_extra_calls(original: Original) -> Attempt:
    log = CallLog(original.snapshot, original.draft.apps)
    for tool in {t.app: t for t in log.tools.values() if t.verb is Verb.LIST}.values():
        log.call(tool.name, {"limit": 0})
        log.call(tool.name, {"limit": 2})
    return replace(original.attempt, calls=(*log.calls, *original.attempt.calls))


def _of_answer(original: Original) -> Iterator[Named]:
    answer = original.attempt.answer
    ordered = "in_order" in json.dumps(original.grading.declared)
    keeps_order = ordered and _ASKS_FOR_ORDER.search(original.stated)
    for name, value in answer.items():
        for how, same in _spellings(value, spare(original.key.get(name)), bool(keeps_order)):
            if same != value:
                yield f"{how}, in {name}", original.answering({**answer, name: same})
    yield "The answer comes as JSON text", original.answering(json.dumps(answer))


def _spellings(value: Json, optional: list[Json], ordered: bool) -> Iterator[tuple[str, Json]]:
    if isinstance(value, list):
        yield from [] if ordered else [("The list in another order", value[::-1])]
        yield "Ids with or without “#”", [_toggle_hash(item) for item in value]
        without = [item for item in value if bare(item) not in set(map(bare, optional))]
        if optional:
            yield "Optional items left out", without
            yield "Optional items listed", without + optional
    elif isinstance(value, float):
        yield "The number in another format", f"${value:,}"
    elif isinstance(value, int) and not isinstance(value, bool):
        yield "The number in another format", f"{value:,}.0"
    elif isinstance(value, str):
        yield "The id with or without “#”", _toggle_hash(value)


def _toggle_hash(item: Json) -> Json:
    if not isinstance(item, str) or not re.fullmatch(r"#?[A-Za-z]*-?[0-9]+", item):
        return item
    return item[1:] if item.startswith("#") else f"#{item}"


def _of_writes(original: Original) -> Iterator[Named]:
    yield "The writes in another order", _reversed(original)
    if not original.draft.criteria and not _ASKS_FOR_REPLY.search(original.draft.request):
        yield "Does the work, and gives no reply", original.answering(None)
    positions = range(len(original.writes))
    for position in spread([p for p in positions if original.is_left_open(original.writes[p])], 3):
        yield f"Leaves out the allowed {original.target(position)}", original.replacing(position)
    for position in {original.steps[position].tool: position for position in positions}.values():
        yield from _reworded(original, position)


def _reversed(original: Original) -> Attempt | None:
    """Only where no write builds on another."""
    writes = [write for call in original.writes for write in call.own_writes]
    made = [write.id for write in writes if write.action is Action.CREATE]
    sent = " ".join(str(value) for step in original.steps for value in step.arguments.values())
    if len(original.steps) < 2 or any(id in sent and mentioned(id, sent) for id in made):
        return None
    attempt = original.replay(0, original.steps[::-1])
    same = attempt and _outcome(attempt, original) == _outcome(original.attempt, original)
    return attempt if same else None


def _outcome(attempt: Attempt, original: Original) -> list[str]:
    copy = Copy(original.snapshot, (write for call in attempt.calls for write in call.writes))
    return sorted(json.dumps([c.table, c.before, c.after], sort_keys=True) for c in copy.changes())


def _reworded(original: Original, position: int) -> Iterator[Named]:
    """Keep only what the request, the criteria or the key says: a check may demand no more."""
    step = original.steps[position]
    fields = original.snapshot.table(original.tools[step.tool].table).by_name
    known = set(_WORD.findall(fold(" ".join([original.stated, *original.key_values]))))
    for name, text in step.arguments.items():
        prose = name in fields and fields[name].type is Type.PROSE and isinstance(text, str)
        if prose and not is_dictated(text, original):
            kept = [word for word in text.split() if _is_fact(word, known)]
            reworded = step.but(name, " ".join(["For the record:", *kept, "Thanks!"]))
            yield (
                f"Words {original.target(position)} its own way",
                original.replacing(position, reworded),
            )


def _is_fact(word: str, known: set[str]) -> bool:
    return any(map(str.isdigit, word)) or known.issuperset(_WORD.findall(fold(word)))
