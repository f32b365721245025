"""One conversation with Claude.

It is only ever added to, and its tools and system prompt never change: the cache depends on that,
and so does the API's taking back of thinking blocks.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from world.values import Json, Record
from writers.claude.meter import Meter
from writers.writer import CannotWrite

TOO_LONG = (
    "The conversation outgrew the model's context window.",
    "Narrow the request or its apps, or set ANSWERKEY_MODEL to a model with a larger window.",
)
_CACHED = {"type": "ephemeral"}
_FINAL = {
    "refusal": "Claude refused to work on this request. Reword it, or set another ANSWERKEY_MODEL.",
    "model_context_window_exceeded": " ".join(TOO_LONG),
}
_SPOILT = {
    "max_tokens": "was cut off at the token limit",
    "schema_enforcement_failed": "did not fit the tools' schemas",
}
_MOST_SPOILT = 2
_LONGEST_RESULT = 30_000  # characters


@dataclass(frozen=True)
class Use:
    """A call that Claude made. Each must be answered before the next reply."""

    id: str
    name: str
    arguments: Json


@dataclass(frozen=True)
class Reply:
    text: str
    uses: tuple[Use, ...]


class Conversation:
    def __init__(self, meter: Meter, system: Sequence[str], tools: Sequence[Record]) -> None:
        """Each part of the system prompt is cached, so put the most stable first."""
        self.meter = meter
        self._stable = {
            "tools": list(tools),
            "system": [{**_text(part), "cache_control": _CACHED} for part in system],
            "cache_control": _CACHED,  # follows the end of the conversation
        }
        self._messages: list[Record] = []

    def say(self, text: str) -> None:
        self._add(_text(text))

    def answer(self, use: Use, result: Json, failed: bool = False) -> None:
        content = _capped(result)
        self._add(
            {"type": "tool_result", "tool_use_id": use.id, "content": content, "is_error": failed}
        )

    def reply(self) -> Reply:
        """A reply that is not whole is thrown away, with its calls, and asked for again."""
        for _ in range(_MOST_SPOILT + 1):
            message = self.meter.ask({**self._stable, "messages": self._messages})
            stop = message["stop_reason"]
            if stop in _FINAL:
                raise CannotWrite(_FINAL[stop])
            if stop not in _SPOILT:
                return self._keep(message["content"])
            self.say(f"Your last reply {_SPOILT[stop]}, and was lost. Give a shorter one.")
        raise CannotWrite(
            f"Claude's reply {_SPOILT[stop]} {_MOST_SPOILT + 1} times running. "
            "Send the request again, or split it into simpler ones."
        )

    def _keep(self, content: list[Record]) -> Reply:
        content = [block for block in content if block["type"] != "text" or block["text"].strip()]
        texts = [block["text"] for block in content if block["type"] == "text"]
        uses = [Use(b["id"], b["name"], b["input"]) for b in content if b["type"] == "tool_use"]
        if texts or uses:
            self._messages.append({"role": "assistant", "content": content})
        return Reply("\n".join(texts), tuple(uses))

    def _add(self, block: Record) -> None:
        if not self._messages or self._messages[-1]["role"] != "user":
            self._messages.append({"role": "user", "content": []})
        self._messages[-1]["content"].append(block)


def as_text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _text(text: str) -> Record:
    return {"type": "text", "text": text}


def _capped(result: Json) -> str:
    text = result if isinstance(result, str) and result.strip() else as_text(result)
    text = text.encode(errors="replace").decode()  # test code can make half a surrogate pair
    if len(text) <= _LONGEST_RESULT:
        return text
    cut = f"[Cut here: {len(text) - _LONGEST_RESULT:,} more characters. Ask for less at a time.]"
    return f"{text[:_LONGEST_RESULT]}\n{cut}"
