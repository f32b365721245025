"""What a writer is given, and what it owes."""

from dataclasses import dataclass
from typing import Protocol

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
class Company:
    """What a project tells its writers."""

    snapshot: Snapshot
    policy: str = ""


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0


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


class Writer(Protocol):
    @property
    def name(self) -> str: ...

    def start(self, request: Request, company: Company) -> Writing: ...
