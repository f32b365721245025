"""What an agent is told, and how its result is found in its reply."""

import json
from collections.abc import Mapping
from typing import Any

from kernel.actions import SERVER

OPEN, CLOSE = "<result>", "</result>"
REQUEST, FORMAT = "The request:", "It must fit this JSON Schema:"

_HAND_IN = f"When you have finished, end your reply with your result, between {OPEN} and {CLOSE}."
GO_ON = f"You have not handed in a result yet. Go on with the request. {_HAND_IN}"


def prompt(run: Mapping[str, Any]) -> str:
    """From a started run's JSON."""
    acting = f" You act for {run['me']}." if run["me"] else ""
    paragraphs = [
        f"Use the tools of the MCP server named {SERVER}. The time now is {run['now']}.{acting} "
        "Nobody can answer questions.",
        run["persona"] and f"Who is asking: {run['persona']}",
        run["policy"] and f"The company's policy:\n{run['policy'].strip()}",
        f"{REQUEST}\n{run['prompt']}",
        f"{_HAND_IN} {FORMAT}\n{json.dumps(run['answer_format'], ensure_ascii=False)}",
    ]
    return "\n\n".join(filter(None, paragraphs))


def result_in(reply: str) -> str | None:
    """The last one. An agent that only repeats the instruction has handed in nothing."""
    before, closed, _ = reply.replace(f"{OPEN} and {CLOSE}", "").rpartition(CLOSE)
    _, opened, result = before.rpartition(OPEN)
    return result.strip() if opened and closed else None


def parts(prompt: str) -> tuple[str, dict[str, Any]]:
    """The request and the answer format alone, for a model too small to be told the rest."""
    told, found, answer_format = prompt.rpartition(f"\n\n{_HAND_IN} {FORMAT}\n")
    if not found:
        return prompt, {"type": "string"}
    return told.partition(f"{REQUEST}\n")[2], json.loads(answer_format)
