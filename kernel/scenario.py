"""A loop scenario: a request, how the loop is set, and the turns that the scripted agent plays."""

import hashlib
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from kernel.host import Agent, Program
from kernel.policy import Policy
from kernel.terminals import Terminal

_ROOMS = Path(__file__).resolve().parent.parent
SHIPPED = _ROOMS / "scenarios" / "loop"


class BadScenario(Exception):
    pass


class Scenario(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    file: Path = Path()
    about: str
    prompt: str | None = None
    """A request to the demo company, which is made into a test. With none there is no task."""
    scores: bool = False
    """Whether its outcome counts in a model's pooled rate."""
    policy: Policy | None = None
    prompts: int = Field(1, ge=1)
    seconds: float = Field(300, gt=0)
    person_seconds: float = Field(0.2, gt=0)
    """Nobody attends a scenario."""
    mcp: Literal["http", "stdio"] = "http"
    trouble: Literal["cancel", "no_program"] | None = None
    turns: list[list[dict[str, Any]]] = [[]]
    terminal: Terminal
    verdict: Literal["PASS", "FAIL", "VOID"] | None = None
    """With the terminal: what its turns come to."""

    def agent(self, program: Program, folder: Path) -> Agent:
        if self.trouble == "no_program":
            program = Program([str(folder / "absent")])
        return Agent(program, folder, self.policy, self.prompts, self.person_seconds)


def read(folder: Path = SHIPPED) -> list[Scenario]:
    if not (files := sorted(folder.glob("*.json"))):
        raise BadScenario(f"{folder} holds no scenario. Each is a .json file.")
    return [_read(file.absolute()) for file in files]


def digest(scenarios: Sequence[Scenario]) -> str:
    """Of what a model meets in them, so rewording a description leaves a baseline good."""
    scripted_only = {"file", "about", "turns", "terminal", "verdict"}
    met = "\n".join(
        each.file.stem + each.model_dump_json(exclude=scripted_only) for each in scenarios
    )
    return hashlib.sha256(met.encode()).hexdigest()


def shipped_agent(name: str, *arguments: object, environment: Mapping[str, str] = {}) -> Program:
    """`scripted` or `inference`, started with this Python."""
    command = [sys.executable, "-m", f"kernel.agents.{name}", *map(str, arguments)]
    return Program(command, {**environment, "PYTHONPATH": str(_ROOMS)})


def _read(file: Path) -> Scenario:
    try:
        return Scenario.model_validate_json(file.read_bytes()).model_copy(update={"file": file})
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadScenario(
            f"{', '.join(map(str, (file, *fault['loc'])))}: {fault['msg']}."
        ) from None
