"""Claude's ideas for tests, asked for a batch at a time as they are drawn."""

from collections.abc import Iterator, Sequence

from world.values import Json, fold
from writers.claude import briefing
from writers.claude.desk import Desk
from writers.claude.forms import Mistake, Propose
from writers.claude.meter import Meter
from writers.writer import CannotWrite, Company, Request, Usage, Wish

MOST_BATCHES = 4
_SPARE = 2  # some ideas will not be proved
_MOST_TAKEN_SHOWN = 200


class Ideas(Iterator[Request]):
    """The whole stream is held to the caps of one item."""

    def __init__(self, wish: Wish, company: Company, taken: Sequence[str], meter: Meter) -> None:
        self._meter = meter
        self._stream = self._proposed(wish, company, taken)

    @property
    def usage(self) -> Usage | None:
        return self._meter.usage

    def __next__(self) -> Request:
        return next(self._stream)

    def _proposed(self, wish: Wish, company: Company, taken: Sequence[str]) -> Iterator[Request]:
        desk, seen = Desk(self._meter, company), set(map(fold, taken))
        asked = briefing.tagged(focus=wish.focus, taken="\n".join(taken[-_MOST_TAKEN_SHOWN:]))
        hard = briefing.prompt("hard") if wish.hard else ""
        news: Json = briefing.prompt("ideas", count=wish.count + _SPARE, hard=hard, asked=asked)
        for _ in range(MOST_BATCHES):
            batch = desk.work(news, {Propose: _checked})
            if not batch.ideas:
                raise CannotWrite(f"{batch.why_none} Try another focus, or add data.")
            for idea in batch.ideas:
                if fold(idea.text) not in seen:
                    seen.add(fold(idea.text))
                    yield idea.as_request()
            news = "Too few of those were kept. Propose another batch, unlike any so far."


def _checked(form: Propose) -> Propose:
    if not (form.ideas or form.why_none):
        raise Mistake("Give ideas, or say in why_none why there are none.")
    return form
