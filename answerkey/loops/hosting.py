"""A host for a loop in this process, which reaches its server through the client."""

import secrets
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal, cast

from answerkey.client import Client
from answerkey.client.transport import watch
from answerkey.errors import ServerError, Unreachable
from answerkey.runner import briefing
from answerkey.shapes import Ending, Started
from kernel import wording
from kernel.host import Program, Task, Word
from kernel.report import Outcome, Progress


def new_holder() -> str:
    return f"cli-{secrets.token_hex(8)}"


@dataclass
class ClientHost:
    client: Client
    run: Started | None
    seconds: float
    scratch: Path
    person: Callable[[Progress], Word]
    """Whoever attends the loop here. Those on the run's page are heard too."""
    holder: str = field(default_factory=new_holder)
    _progress: Progress = field(default_factory=Progress)
    _unsent: bool = False

    def take_gate(self) -> bool:
        return self._gate("take")

    def holds_gate(self) -> bool:
        return self._gate("look")

    def release_gate(self) -> None:
        self._gate("release")

    def take_task(self) -> Task | None:
        if self.run is None:
            return None
        told = briefing.brief(self.run, self.scratch, self.client.api_key)
        bridge = [sys.executable, "-Pm", "answerkey", "mcp-bridge", told["ANSWERKEY_RUN_FILE"]]
        return Task(
            prompt=wording.prompt(self.run),
            seconds=self.seconds,
            mcp_url=self.run["mcp_url"],
            token=self.run["token"],
            bridge=Program(bridge),
            environment=told,
            answer_file=Path(told["ANSWERKEY_ANSWER_FILE"]),
        )

    def pulse(self, progress: Progress | None) -> Word:
        if progress:
            self._progress, self._unsent = progress, True
        here = self.person(self._progress)
        if self.run is None:
            return here
        try:
            news = asdict(self._progress) if self._unsent else None
            there = self.client.pulse(self.run, self.holder, news)
        except (Unreachable, ServerError):  # a restart of the server must not end the loop
            return here
        self._unsent = False
        answers = {int(number): allow for number, allow in there["answers"].items()}
        cancelled = here.cancelled or there["cancelled"]
        return replace(here, cancelled=cancelled, answers={**answers, **here.answers})

    def ending(self, outcome: Outcome) -> Ending:
        """What the agent left in its files counts too, as it does for any program."""
        left = briefing.left_in(self.scratch, self.run["token"] if self.run else "")
        written = {name: value for name, value in left.items() if value is not None}
        return cast(Ending, outcome.ending() | written)

    def _gate(self, do: Literal["take", "look", "release"]) -> bool:
        return next(watch(lambda: self.client.prompt_gate(self.holder, do), bool, None))
