"""The client's side of the protocol: it hears the agent's updates, and answers its requests."""

import json
import time
from typing import Any

from acp import schema

from kernel.actions import Call
from kernel.permissions import Permissions
from kernel.terminals import Stop, Terminal
from kernel.transcript import MOST_EVENTS, EventKind, Transcript

LONGEST_REPLY = 4 * 2**20
_ALLOWING, _REFUSING = ("allow_once", "allow_always"), ("reject_once", "reject_always")


class Listener:
    def __init__(self, permissions: Permissions) -> None:
        self.transcript = Transcript()
        self.permissions = permissions
        self.reply = ""
        """All that the agent has said in this turn."""
        self.heard = 0.0
        self.usage: dict[str, float] = {}
        self._calls: dict[str, Call] = {}

    async def session_update(self, session_id: str, update: Any, **meta: Any) -> None:
        self.heard = time.monotonic()
        match update:
            case schema.AgentMessageChunk(content=schema.TextContentBlock(text=text)):
                self.reply += text
                if len(self.reply) > 2 * LONGEST_REPLY:
                    self.reply = self.reply[-LONGEST_REPLY:]
                self.transcript.stream(EventKind.MESSAGE, text)
            case schema.AgentThoughtChunk(content=schema.TextContentBlock(text=text)):
                self.transcript.stream(EventKind.THOUGHT, text)
            case schema.ToolCallStart() | schema.ToolCallProgress():
                self._note(update)
            case schema.AgentPlanUpdate(entries=entries):
                steps = (f"[{each.status}] {each.content}" for each in entries)
                self.transcript.add(EventKind.PLAN, "\n".join(steps))
            case schema.UsageUpdate(cost=schema.Cost(currency="USD", amount=cost)):
                self.count(cost=cost)

    async def request_permission(
        self,
        session_id: str,
        tool_call: schema.ToolCallUpdate,
        options: list[schema.PermissionOption],
        **meta: Any,
    ) -> schema.RequestPermissionResponse:
        allowed = await self.permissions.allows(self._note(tool_call))
        by_kind: dict[str, str] = {option.kind: option.option_id for option in reversed(options)}
        for kind in _ALLOWING if allowed else _REFUSING:
            if kind in by_kind:
                chosen = schema.AllowedOutcome(option_id=by_kind[kind], outcome="selected")
                return schema.RequestPermissionResponse(outcome=chosen)
        if allowed:
            reason = "The agent asked for permission, and offered no way to give it."
            self.permissions.stop = self.permissions.stop or Stop(Terminal.FAILED, reason)
        return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))

    def count(self, **totals: float) -> None:
        """The protocol's figures are for the whole session so far. Absurd ones are left out."""
        self.usage |= {name: total for name, total in totals.items() if 0 <= total <= 10**12}

    def _note(
        self, news: schema.ToolCallStart | schema.ToolCallProgress | schema.ToolCallUpdate
    ) -> Call:
        """The call as it now stands: an update holds only what has changed."""
        id = news.tool_call_id
        changed = news.model_dump(by_alias=True, exclude_none=True, exclude={"raw_output"})
        call = self._calls[id] = {**self._calls.pop(id, {}), **changed}
        if call.get("status") in ("completed", "failed"):
            call["content"] = ()  # only its paths were needed, and it can be large
        if len(self._calls) > MOST_EVENTS:
            del self._calls[next(iter(self._calls))]
        given = json.dumps(call["rawInput"], ensure_ascii=False) if call.get("rawInput") else ""
        name = call.get("title") or call.get("name", "")
        self.transcript.tool(id, f"{name} {given}".strip(), call.get("status"))
        return call
