"""The one way that an app, or a reader of files, says no."""


class Refusal(Exception):
    """What was wrong and what to do, under a code that a program can match."""

    def __init__(self, code: str, message: str, fix: str) -> None:
        super().__init__(f"{message} {fix}")
        self.code = code
        self.message = message
        self.fix = fix

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "fix": self.fix}
