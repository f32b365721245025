"""The ways that a use case says no. A plain `Refusal` means that the input was wrong."""

from world.refusal import Refusal


class NotFound(Refusal):
    def __init__(self, noun: str, id: str) -> None:
        fix = "Check the id, and that you are in the right workspace."
        super().__init__("not_found", f"There is no {noun} {id!r} here.", fix)


class Conflict(Refusal):
    """It cannot be done in the state that things are in."""


class OverLimit(Refusal):
    def __init__(self, message: str, fix: str, retry_after: int, code: str = "daily_limit") -> None:
        super().__init__(code, message, fix)
        self.retry_after = retry_after


class Unauthorized(Refusal):
    def __init__(self, message: str, fix: str) -> None:
        super().__init__("unauthorized", message, fix)


class Forbidden(Refusal):
    def __init__(self, message: str, fix: str) -> None:
        super().__init__("forbidden", message, fix)


class DeadLink(Refusal):
    def __init__(self, fix: str) -> None:
        super().__init__("dead_link", "That link was used or revoked, or has expired.", fix)
