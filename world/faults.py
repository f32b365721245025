"""Trouble that a test injects into its apps, the same way on every run."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from world.values import Record, counted


class FaultKind(StrEnum):
    RATE_LIMIT = "rate_limit"
    SERVER_ERROR = "server_error"
    TIMEOUT = "timeout"
    SHORT_PAGES = "short_pages"


@dataclass(frozen=True)
class Fault:
    """It aims at an app, not a tool, so that an agent meets it whichever tools it picks."""

    kind: FaultKind
    app: str
    nth: Annotated[int, Field(ge=1, le=1000)] = 1
    """Which call to the app it strikes; for a time-out, which write."""
    wait: Annotated[int, Field(ge=1, le=60)] = 1
    """The seconds that a rate limit asks for."""
    page_size: Annotated[int, Field(ge=1, le=250)] = 3

    def describe(self) -> str:
        call = f"Call {self.nth} to {self.app}"
        return {
            FaultKind.RATE_LIMIT: f"{call} is rate-limited for {counted(self.wait, 'second')}.",
            FaultKind.SERVER_ERROR: f"{call} meets a server error, and does nothing.",
            FaultKind.TIMEOUT: f"Write {self.nth} to {self.app} goes through, but times out.",
            FaultKind.SHORT_PAGES: f"Pages from {self.app} hold at most "
            f"{counted(self.page_size, 'record')}.",
        }[self.kind]

    def error(self) -> Record:
        """What the agent is told."""
        if self.kind is FaultKind.RATE_LIMIT:
            fix = f"Wait {counted(self.wait, 'second')}, then try again."
            told = {"code": "rate_limited", "message": "Too many requests.", "fix": fix}
            return {**told, "retry_after": self.wait}
        if self.kind is FaultKind.SERVER_ERROR:
            message = "The service is unavailable, and did nothing."
            return {"code": "server_error", "message": message, "fix": "Try again."}
        fix = "It may have gone through: look before you try again."
        return {"code": "timeout", "message": "The request timed out.", "fix": fix}
