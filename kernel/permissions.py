"""The queue of an agent's requests for permission. Each is settled by a rule or by a person."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import replace

from kernel import policy
from kernel.actions import Call, action_of
from kernel.host import Agent
from kernel.policy import Unruled
from kernel.report import Permission
from kernel.terminals import Stop, Terminal
from kernel.transcript import Clipping

MOST_PERMISSIONS = 2000
_LONGEST_TITLE = 200
_LONGEST_KEPT = 500  # a person who must decide is shown more


class Permissions:
    def __init__(self, agent: Agent) -> None:
        self.all: list[Permission] = []
        self.stop: Stop | None = None
        """Set by the first refusal."""
        self._agent = agent
        self._waiting: dict[int, asyncio.Event] = {}
        self._closed = False

    async def allows(self, call: Call) -> bool:
        if len(self.all) >= MOST_PERMISSIONS:
            reason = f"The agent asked for permission more than {MOST_PERMISSIONS:,} times."
            self.stop = self.stop or Stop(Terminal.FAILED, reason)
            return False
        action, number = action_of(call), len(self.all) + 1
        subject = str(Clipping(", ".join(action.subjects)))
        title = str(Clipping(call.get("title", "")[:_LONGEST_TITLE]))
        given = json.dumps(call["rawInput"], ensure_ascii=False) if "rawInput" in call else ""
        self.all.append(Permission(number, action.kind, subject, title, str(Clipping(given))))
        if self._closed or self.stop:
            self._settle(number, False, Unruled.CANCELLED)
        elif self._agent.policy is None:
            await self._ask(number)
        else:
            self._settle(number, *policy.decide(self._agent.policy, action, self._agent.folder))
        return bool(self.all[number - 1].allowed)

    def answer(self, answers: Mapping[int, bool]) -> None:
        for number in sorted(answers.keys() & self._waiting.keys()):
            self._settle(number, answers[number], Unruled.HUMAN)

    def close(self, rule: Unruled = Unruled.CANCELLED) -> None:
        """Refuse what waits, and all that comes later."""
        self._closed = True
        for number in list(self._waiting):
            self._settle(number, False, rule)

    async def _ask(self, number: int) -> None:
        settled = self._waiting[number] = asyncio.Event()
        rule = Unruled.CANCELLED  # the agent may withdraw its request
        try:
            await asyncio.wait_for(settled.wait(), self._agent.person_seconds)
        except TimeoutError:
            rule = Unruled.UNANSWERED
        finally:
            if number in self._waiting:
                self._settle(number, False, rule)

    def _settle(self, number: int, allowed: bool, rule: str) -> None:
        asked = self.all[number - 1]
        brief = {name: getattr(asked, name)[:_LONGEST_KEPT] for name in ("subject", "input")}
        settled = replace(asked, allowed=allowed, rule=str(rule), **brief)
        self.all[number - 1] = settled
        if waiter := self._waiting.pop(number, None):
            waiter.set()
        if not allowed and rule != Unruled.CANCELLED:
            self.stop = self.stop or _blocked(settled)


def _blocked(refused: Permission) -> Stop:
    what = f"{refused.kind or 'an unknown kind'}: {refused.subject[:_LONGEST_TITLE]}".strip(": ")
    match refused.rule:
        case Unruled.UNANSWERED:
            return Stop(Terminal.BLOCKED_AWAITING_INPUT, f"Nobody answered in time ({what}).")
        case Unruled.UNMATCHED:
            return Stop(Terminal.BLOCKED_POLICY, f"No rule matched the request ({what}).")
        case Unruled.HUMAN:
            return Stop(Terminal.BLOCKED_POLICY, f"A person denied the request ({what}).")
    return Stop(Terminal.BLOCKED_POLICY, f"Rule {refused.rule} denied the request ({what}).")
