"""The scripted clients for a hub, as agents. They go over real HTTP, with only the run's token."""

from collections.abc import Callable
from threading import Event

from answerkey.client.transport import session
from answerkey.local import rooms
from answerkey.runner.batch import Agent
from answerkey.shapes import Ending, Json, Started

NAME = "scripted@1"


def prober() -> Agent:
    rooms.expose()
    from scenarios.hub.prober import probe

    return _playing(probe)


def reader() -> Agent:
    rooms.expose()
    from scenarios.hub.reader import answer

    return _playing(answer)


def _playing(script: Callable[[Json], Json]) -> Agent:
    from scenarios.hub.talking import Talk, Unreached

    def play(started: Started, seconds: float, stop: Event) -> Ending:
        with session(started["mcp_url"], started["token"], seconds) as http:
            try:
                ending: Ending = script(Talk(http, started))
            except Unreached as error:
                return {"output": str(error)}
        return ending

    return play
