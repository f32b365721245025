"""Says what went wrong at the provider, what to do about it, and whether it may pass."""

import math
from dataclasses import dataclass

import anthropic
import httpx2

from writers.claude.conversation import TOO_LONG
from writers.claude.settings import Settings

_LATER = "Send the request again in a few minutes."
_CHECK_ADDRESS = "Check the network and ANTHROPIC_BASE_URL, then send the request again."
_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Trouble:
    cause: str
    fix: str
    passing: bool = False
    wait: float = 0
    """The seconds that the provider asked for."""


def trouble_of(error: Exception, settings: Settings) -> Trouble:
    if isinstance(error, anthropic.APIStatusError):
        return _of_status(error, settings)
    if isinstance(error, anthropic.APITimeoutError | httpx2.TimeoutException):
        fix = "Send the request again; if replies are just slow, raise ANSWERKEY_MODEL_TIMEOUT."
        return Trouble("Claude's reply timed out.", fix, passing=True)
    if isinstance(error, anthropic.APIConnectionError | httpx2.TransportError | EOFError):
        cause = "The connection to the provider failed, or ended before the reply did."
        return Trouble(cause, _CHECK_ADDRESS, passing=True)
    cause = f"The provider's reply could not be read ({type(error).__name__})."
    return Trouble(cause, _CHECK_ADDRESS, passing=True)


def _of_status(error: anthropic.APIStatusError, settings: Settings) -> Trouble:
    """An error in the middle of a stream comes with status 200."""
    status, words = error.status_code, settings.without_key(str(error.api_message or ""))
    said = f" It said: “{words[:_LONGEST_QUOTE]}”" if words else ""
    wait = _retry_after(error.response)
    if status == 429 or error.type == "rate_limit_error":
        return Trouble(f"The provider's rate limit was reached.{said}", _LATER, True, wait)
    if status == 529 or error.type == "overloaded_error":
        return Trouble("The provider is overloaded.", _LATER, True, wait)
    if status >= 500 or status in (200, 408, 409):
        return Trouble(f"The provider had a server error.{said}", _LATER, True, wait)
    if status == 413 or "prompt is too long" in words:
        return Trouble(*TOO_LONG)
    cause, fix = {
        401: ("did not accept the API key", "Set ANTHROPIC_API_KEY to a valid key, and restart."),
        402: ("wants payment", "Check the billing of the account behind ANTHROPIC_API_KEY."),
        403: ("denied access", "Check that ANTHROPIC_API_KEY may use ANSWERKEY_MODEL."),
        404: (f"has no model {settings.model!r}", "Check ANSWERKEY_MODEL and ANTHROPIC_BASE_URL."),
    }.get(
        status, ("refused the call", "Check the account, ANSWERKEY_MODEL and ANTHROPIC_BASE_URL.")
    )
    return Trouble(f"The provider {cause} (HTTP {status}).{said}", fix)


def _retry_after(response: httpx2.Response) -> float:
    try:
        seconds = float(response.headers.get("retry-after", ""))
    except ValueError:
        return 0
    return seconds if math.isfinite(seconds) else 0
