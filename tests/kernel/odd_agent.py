"""An agent whose turn is the Python that it is given, for behaviour that no scenario can have."""

import json
import os
import subprocess  # noqa: F401
import sys
import time  # noqa: F401

OPTIONS = [("allow_once", "a"), ("reject_once", "r")]


def line(**message):
    return json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode() + b"\n"


def write(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def update(**update):
    return line(method="session/update", params={"sessionId": "s", "update": update})


def chunk(text):
    return update(sessionUpdate="agent_message_chunk", content={"type": "text", "text": text})


def say(text):
    write(chunk(text))


def ask(options=OPTIONS, **call):
    """The id of the option that was chosen, or "cancelled"."""
    offered = [{"kind": kind, "optionId": id, "name": "Allow"} for kind, id in options]
    params = {"sessionId": "s", "toolCall": {"toolCallId": "c", **call}, "options": offered}
    write(line(id="q", method="session/request_permission", params=params))
    replies = (reply for reply in map(json.loads, sys.stdin) if reply.get("id") == "q")
    outcome = next(replies)["result"]["outcome"]
    print("chosen:", outcome.get("optionId", "cancelled"), file=sys.stderr, flush=True)
    return outcome.get("optionId", "cancelled")


def end(**reply):
    write(line(id=request["id"], **(reply or {"result": {"stopReason": "end_turn"}})))


if __name__ == "__main__":
    version = 1
    exec(os.environ.get("FIRST", ""))
    for request in map(json.loads, sys.stdin):
        match request.get("method"):
            case "initialize":
                end(result={"protocolVersion": version})
            case "session/new":
                servers = request["params"]["mcpServers"]
                end(result={"sessionId": "s"})
            case "session/prompt":
                exec(sys.argv[1])
