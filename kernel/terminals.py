"""The ways that a loop can end."""

from dataclasses import dataclass
from enum import StrEnum


class Terminal(StrEnum):
    COMPLETED = "Completed"
    END_TURN = "EndTurn"
    CANCELLED = "Cancelled"
    MAX_ITERATIONS = "MaxIterations"
    BLOCKED_POLICY = "BlockedPolicy"
    BLOCKED_AWAITING_INPUT = "BlockedAwaitingInput"
    BLOCKED_RATE_LIMITED = "BlockedRateLimited"
    BLOCKED_PRECONDITION = "BlockedPrecondition"
    BLOCKED_HOST_UNAVAILABLE = "BlockedHostUnavailable"
    FAILED = "Failed"
    IDLE = "Idle"

    @property
    def voids(self) -> bool:
        """It was not the agent's doing, so its run measures nothing."""
        return self in (
            Terminal.CANCELLED,
            Terminal.BLOCKED_RATE_LIMITED,
            Terminal.BLOCKED_PRECONDITION,
            Terminal.BLOCKED_HOST_UNAVAILABLE,
        )


class StopReason(StrEnum):
    """Why the agent says that its turn ended."""

    END_TURN = "end_turn"
    MAX_TOKENS = "max_tokens"
    MAX_TURN_REQUESTS = "max_turn_requests"
    REFUSAL = "refusal"
    CANCELLED = "cancelled"


@dataclass
class Stop(Exception):
    """Raised at any depth of the loop, to end it."""

    terminal: Terminal
    reason: str
    timed_out: bool = False
