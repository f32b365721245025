"""Asks a team's own MCP server, from any process, through the worker that owns the line to it."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from jobs import settings_file
from jobs.packing import pack
from jobs.refusals import Conflict
from jobs.settings_file import NamedServer
from scoring.runs import SERVER_DOWN
from store import lines
from store.models import new_id
from world.calls import Call
from world.refusal import Refusal
from world.values import Json, Record, listed

_SLACK_SECONDS = 2  # for a worker to notice the errand, and to write its reply
_FIRST_PAUSE, _LONGEST_PAUSE = 0.005, 0.05


class ServerDown(Conflict):
    def __init__(self, server: str, how: str) -> None:
        fix = "Check the server and its entry in the settings file; a worker's log has the cause."
        super().__init__(SERVER_DOWN, f"The server {server} {how}.", fix)


def named(server: str) -> NamedServer:
    servers = settings_file.read().servers
    if server not in servers:
        fix = f"Use {listed(['hub', *servers], 'or')}, or have the operator add it."
        raise Refusal("unknown_server", f"The settings file names no server {server!r}.", fix)
    return servers[server]


@dataclass(frozen=True)
class Line:
    id: str
    project: str
    server: str
    expires: float

    def introduction(self) -> Record:
        """Its `info` and its `instructions`."""
        return self._ask(method="initialize")

    def tools(self) -> list[Record]:
        return list(self._ask(method="tools/list")["tools"])

    def call(self, tool: str, arguments: Json) -> Call:
        reply = self._ask(method="tools/call", name=tool, arguments=arguments)
        result = _content(reply)
        if not reply["failed"]:
            return Call(tool, arguments, result)
        told = result["error"] if isinstance(result.get("error"), dict) else result
        message = reply.get("message") or told.get("message") or told.get("text") or pack(told)
        rest = {name: value for name, value in told.items() if name != "text"}
        error = {"code": None, "fix": None, **rest, "message": str(message), "server": self.server}
        number = {"rpc_code": reply["number"]} if "number" in reply else {}
        return Call(tool, arguments, {"error": error, **number}, failed=True)

    def _ask(self, **request: Json) -> Record:
        if (server := settings_file.read().servers.get(self.server)) is None:
            raise ServerDown(self.server, "is no longer in the settings file")
        errand = lines.send(self.id, self.project, self.server, self.expires, pack(request))
        deadline, pause = time.monotonic() + server.timeout + _SLACK_SECONDS, _FIRST_PAUSE
        try:
            while (text := lines.reply_to(errand)) is None:
                if time.monotonic() > deadline:
                    raise ServerDown(self.server, f"did not answer in {server.timeout:g} s")
                time.sleep(pause)
                pause = min(pause * 1.3, _LONGEST_PAUSE)
        finally:
            lines.withdraw(errand)
        reply: Record = json.loads(text)
        if "down" in reply:
            raise ServerDown(self.server, reply["down"])
        return reply


@contextmanager
def line_to(project: str, server: str) -> Iterator[Line]:
    """One that belongs to no run."""
    longest = 2 * (named(server).timeout + _SLACK_SECONDS)
    line = Line(new_id("line"), project, server, time.time() + longest)
    try:
        yield line
    finally:
        lines.hang_up(line.id)


def _content(reply: Record) -> Record:
    """What the server said, as one object. The SDK wraps plain text as {"result": text}."""
    said, text = reply.get("structured"), reply.get("text", "")
    if isinstance(said, dict) and said and said != {"result": text}:
        return said
    with suppress(ValueError, RecursionError):
        said = json.loads(text, parse_constant=str)
        if isinstance(said, dict | list):
            return said if isinstance(said, dict) else {"items": said}
    return {"text": text if text or said is None else pack(said)}
