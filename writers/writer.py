"""What a writer is given, and what it owes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from scoring.draft import Draft, Kind
from scoring.evidence import Evidence
from world.snapshot import Snapshot


@dataclass(frozen=True)
class Request:
    text: str
    criteria: str | None = None
    kind: Kind | None = None
    apps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Wish:
    """The suggestions that an author asked for."""

    count: int
    focus: str = ""
    hard: bool = False


@dataclass(frozen=True)
class Company:
    """What a project tells its writers."""

    snapshot: Snapshot
    policy: str = ""


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """Read from the provider's cache, and not counted among the input tokens."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cached_tokens + other.cached_tokens,
        )


@dataclass(frozen=True)
class Opinion:
    """What came of a fresh attempt by someone who saw only the request and the tools."""

    agreed: bool
    detail: str


class Unanswerable(Exception):
    """The request has no single right outcome on this data."""

    def __init__(self, reason: str, *rewordings: Request) -> None:
        super().__init__(reason)
        self.rewordings = rewordings
        """Best first. The first that can itself be proved is offered."""


class CannotWrite(Exception):
    """The writer gave up. The message says why, and what to do."""


class Writing(Protocol):
    """One writer's work on one request. Any step may raise Unanswerable or CannotWrite."""

    def draft(self) -> Draft: ...

    def repair(self, evidence: Evidence) -> Draft:
        """Another draft, given the proofs that did not hold."""

    def review(self, draft: Draft, evidence: Evidence) -> Opinion | Draft | None:
        """A second opinion on a proved draft, or the draft that it led to, or neither."""

    @property
    def usage(self) -> Usage | None: ...


@runtime_checkable
class Capped(Protocol):
    """Writing that is paid for, under caps that hold for the whole item."""

    def reword(self, request: Request) -> Writing:
        """Work on a rewording, with what is left of the caps. It adds to this one's usage."""


class Writer(Protocol):
    @property
    def name(self) -> str: ...

    def start(self, request: Request, company: Company) -> Writing: ...

    def ideas(self, wish: Wish, company: Company, taken: Sequence[str]) -> Iterator[Request]:
        """Candidates, lazily and best first, worded as someone at the company would ask, and
        unlike those taken. Drawing one raises CannotWrite when the focus cannot be served."""


def usage_of(ideas: Iterator[Request]) -> Usage | None:
    """What a writer's stream of ideas has used so far; None when it asked no model."""
    return getattr(ideas, "usage", None)
