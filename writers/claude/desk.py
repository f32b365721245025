"""Where Claude works: it looks at the data for as long as it needs, and then hands in a form."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from scoring.sandbox import CodeError
from world.refusal import Refusal
from world.values import Json, Record, listed
from writers.claude import briefing
from writers.claude.conversation import Conversation, Use
from writers.claude.forms import Form, Mistake, Propose, Reject, Submit, Uphold
from writers.claude.looks import LOOKS, Look
from writers.claude.meter import Meter
from writers.writer import CannotWrite, Company

T = TypeVar("T")
Endings = dict[type[Form], Callable[[Json], T]]
"""The forms that may end a step, and what to make of each. That may raise a Mistake."""

_MOST_IDLE = 3  # replies in a row that use no tool
_MOST_QUOTED = 200


class Desk:
    """Tests and ideas are written at the same desk, so that they share one cached prompt."""

    def __init__(self, meter: Meter, company: Company) -> None:
        if not company.snapshot.apps:
            raise CannotWrite("This project has no data to write a test on. Add some first.")
        self.snapshot = company.snapshot
        self.conversation = Conversation(meter, briefing.for_writer(company), _tools())
        self._handed_in: Use | None = None

    def work(self, news: Json, endings: Endings[T]) -> T:
        """`news` opens the conversation. Later it is the result of the form last handed in, so
        that the records which it quotes arrive as data."""
        if self._handed_in:
            self.conversation.answer(self._handed_in, news)
        else:
            self.conversation.say(news)
        ways, idle = listed((form.name() for form in endings), "or"), 0
        while True:
            reply = self.conversation.reply()
            done: list[T] = []
            for use in reply.uses:
                try:
                    self._serve(use, endings, done)
                except (Mistake, Refusal, CodeError) as mistake:
                    self.conversation.answer(use, str(mistake), failed=True)
            if done:
                return done[0]
            idle = 0 if reply.uses else idle + 1
            if idle == _MOST_IDLE:
                raise CannotWrite(
                    f"Claude kept replying without using its tools: “{reply.text[:_MOST_QUOTED]}”. "
                    "Reword the request, and check that ANSWERKEY_MODEL can use tools."
                )
            if idle:
                self.conversation.say(f"Nobody reads plain text here. Go on, and end with {ways}.")

    def _serve(self, use: Use, endings: Endings[T], done: list[T]) -> None:
        offered = {form.name(): form for form in (*LOOKS, *([] if done else endings))}
        if use.name not in offered:
            raise Mistake(f"{use.name} cannot be used now. Use {listed(offered, 'or')}.")
        form = offered[use.name].filled(use.arguments)
        if isinstance(form, Look):
            self.conversation.answer(use, self._look(form))
        else:
            done.append(endings[type(form)](form))
            self._handed_in = use

    def _look(self, look: Look) -> Json:
        try:
            return look.at(self.snapshot)
        except TypeError as error:  # such as an object given as the value of a filter
            raise Mistake(f"An argument has the wrong shape: {error}.") from None


@cache
def _tools() -> tuple[Record, ...]:
    forms: list[type[Form]] = [*LOOKS, Submit, Reject, Uphold, Propose]
    return tuple(form.as_tool() for form in forms)
