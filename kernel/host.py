"""What a loop is given: an agent, and a host that supplies its task and watches over it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from kernel.policy import Rule
from kernel.report import Progress

PERSON_SECONDS = 300
START_SECONDS = 120
GATE_SECONDS = 3600


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)
    """With its task's, all of it: nothing is inherited."""


@dataclass(frozen=True)
class Agent:
    program: Program
    folder: Path
    policy: Sequence[Rule] | None = None
    """With none, a person decides."""
    prompts: int = 1
    """Above one, an agent that ends its turn with no result is asked to go on."""
    person_seconds: float = PERSON_SECONDS
    start_seconds: float = START_SECONDS


@dataclass(frozen=True)
class Task:
    prompt: str
    seconds: float
    mcp_url: str
    token: str = field(repr=False)
    bridge: Program
    """Serves the same tools over stdio."""
    environment: Mapping[str, str] = field(default_factory=dict, repr=False)
    answer_file: Path | None = None
    """Writing it is another way to hand in the result."""


@dataclass(frozen=True)
class Word:
    """What people have said to a loop."""

    cancelled: bool = False
    answers: Mapping[int, bool] = field(default_factory=dict)
    """Whether each permission is allowed, by its number."""
    absent: bool = False
    """Nobody is there to answer."""


class Host(Protocol):
    """Its calls must return promptly. `take_task` and `pulse` may raise `Stop`."""

    def take_gate(self) -> bool:
        """False while another loop in the workspace has it."""

    def holds_gate(self) -> bool: ...

    def release_gate(self) -> None: ...

    def take_task(self) -> Task | None: ...

    def pulse(self, progress: Progress | None) -> Word:
        """Called several times a second; with None when there is nothing new to show."""
