"""Turns a writer's ideas into suggestions: each proved, distinct and, if asked, confirmed hard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.fuzz import token_sort_ratio

from scoring.hardness import hard_because
from scoring.keys import leaves
from scoring.prover import prove
from world.faults import Fault, FaultKind
from world.values import Json, counted, fold
from writers import loop
from writers.loop import Failed, Ready
from writers.writer import CannotWrite, Company, Usage, Wish, Writer, usage_of

IDEAS_FOR_EACH = 8
PAID_IDEAS_FOR_EACH = 3
ALIKE = 60  # out of 100: two counts of 3 are the same test only if they are also worded alike


@dataclass(frozen=True)
class Known:
    """A test that a suggestion must differ from."""

    request: str
    key: Json

    def is_like(self, other: "Known") -> bool:
        mine, theirs = fold(self.request), fold(other.request)
        return mine == theirs or (
            _values(self.key) == _values(other.key) and token_sort_ratio(mine, theirs) >= ALIKE
        )


@dataclass(frozen=True)
class Suggestion:
    ready: Ready
    hard_because: tuple[str, ...]


def suggest(
    writer: Writer, wish: Wish, company: Company, known: Sequence[Known]
) -> Iterator[Suggestion | Failed]:
    """Exactly `wish.count` results. Each carries the tokens used since the one before."""
    search = _Search(writer, wish, company, known)
    for made in range(wish.count):
        try:
            yield search.next()
        except CannotWrite as error:
            why = f"{counted(made, 'test')} could be made. {error}" if made else str(error)
            yield Failed(why, search.take_usage())
            yield from [Failed(why)] * (wish.count - made - 1)
            return


class _Search:
    def __init__(
        self, writer: Writer, wish: Wish, company: Company, known: Sequence[Known]
    ) -> None:
        self.writer, self.wish, self.company = writer, wish, company
        self.known = list(known)
        self.ideas = writer.ideas(wish, company, [each.request for each in known])
        self.tried = 0
        self.objection = ""
        self._writing = self._reported = Usage()

    def next(self) -> Suggestion:
        while self.tried < self._most_ideas() and (idea := next(self.ideas, None)):
            if any(fold(idea.text) == fold(each.request) for each in self.known):
                continue
            result = loop.write(self.writer, idea, self.company)
            self._writing += result.usage or Usage()
            if isinstance(result, Ready):
                if suggestion := self._accepted(result):
                    return suggestion
            else:
                self.objection = result.detail if isinstance(result, Failed) else result.reason
            self.tried += 1
        last = f" The last idea fell short: {self.objection}" if self.objection else ""
        raise CannotWrite(
            f"The writer has no further idea that is new and can be proved.{last} "
            "Widen the focus, add data, or write the request yourself."
        )

    def take_usage(self) -> Usage | None:
        before, self._reported = self._reported, self._writing + (usage_of(self.ideas) or Usage())
        since = Usage(
            **{name: n - getattr(before, name) for name, n in vars(self._reported).items()}
        )
        return since if since != Usage() else None

    def _most_ideas(self) -> int:
        return self.wish.count * (PAID_IDEAS_FOR_EACH if usage_of(self.ideas) else IDEAS_FOR_EACH)

    def _accepted(self, ready: Ready) -> Suggestion | None:
        new = Known(ready.draft.request, ready.evidence.key)
        if any(new.is_like(each) for each in self.known):
            self.objection = "It repeats a test that the project has."
            return None
        reasons = hard_because(ready.evidence, self.company.snapshot)
        if self.wish.hard and not reasons:
            self.objection = "Its reference's run shows nothing that makes it hard."
            return None
        self.known.append(new)
        ready = self._with_faults(ready) if self.wish.hard and not ready.draft.faults else ready
        return Suggestion(replace(ready, usage=self.take_usage()), reasons)

    def _with_faults(self, ready: Ready) -> Ready:
        draft = replace(ready.draft, faults=_faults_for(ready, self.company))
        evidence = prove(draft, self.company.snapshot)
        return replace(ready, draft=draft, evidence=evidence) if evidence.held else ready


def _faults_for(ready: Ready, company: Company) -> tuple[Fault, ...]:
    """Faults that the reference's own calls will meet."""
    calls = ready.evidence.reference.attempt.calls if ready.evidence.reference else ()
    read = [(len(ids), company.snapshot.table(t).app) for c in calls for t, ids in c.served.items()]
    writes = [company.snapshot.table(call.writes[0].table).app for call in calls if call.writes]
    longest, app = max(read)
    faults = [Fault(FaultKind.RATE_LIMIT, read[0][1])]
    if longest > 3:
        faults.append(Fault(FaultKind.SHORT_PAGES, app, page_size=min(max(longest // 3, 2), 250)))
    if len(writes) > 1:  # on the first of several, so that the reference still ends with a write
        faults.append(Fault(FaultKind.TIMEOUT, writes[0]))
    return tuple(faults)


def _values(key: Json) -> list[str]:
    return sorted(str(value) for _, value in leaves(key))
