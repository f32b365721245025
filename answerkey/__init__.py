"""The Python client for Answerkey. The types of what it returns are in `answerkey.shapes`."""

from answerkey.client import Client, Run
from answerkey.errors import (
    AnswerkeyError,
    Conflict,
    Forbidden,
    InvalidInput,
    NotFound,
    OverLimit,
    ServerError,
    StillRunning,
    Unauthorized,
    Unreachable,
)

__all__ = [
    "AnswerkeyError",
    "Client",
    "Conflict",
    "Forbidden",
    "InvalidInput",
    "NotFound",
    "OverLimit",
    "Run",
    "ServerError",
    "StillRunning",
    "Unauthorized",
    "Unreachable",
]
