"""What the client raises: a class for each way that the server says no."""


class AnswerkeyError(Exception):
    """`message` says what was wrong, and `fix` what to do about it."""

    def __init__(
        self,
        code: str,
        message: str,
        fix: str,
        status: int | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(code, message, fix, status, retry_after)
        self.code = code
        self.message = message
        self.fix = fix
        self.status = status
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.message} {self.fix}".strip()


class InvalidInput(AnswerkeyError):
    """400, 413 or 422: what was sent cannot be used."""


class Unauthorized(AnswerkeyError):
    """401: the key or token is missing, wrong or no longer valid."""


class Forbidden(AnswerkeyError):
    """403: the key may not do this."""


class NotFound(AnswerkeyError):
    """404: the workspace has no such thing."""


class Conflict(AnswerkeyError):
    """409: not in the state that things are in, such as a test that needs a recheck."""


class OverLimit(AnswerkeyError):
    """429: the daily limit is used up. It resets in `retry_after` seconds."""


class ServerError(AnswerkeyError):
    """5xx, or a reply that is not Answerkey's."""


class Unreachable(AnswerkeyError):
    """No server is named, or it did not answer."""


class StillRunning(AnswerkeyError):
    """The time given to a wait ran out. The work goes on."""


BY_STATUS: dict[int, type[AnswerkeyError]] = {
    400: InvalidInput,
    401: Unauthorized,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    413: InvalidInput,
    422: InvalidInput,
    429: OverLimit,
}
