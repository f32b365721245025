"""Which terminal an agent's error, or its death, comes to."""

import re

from acp import RequestError

from kernel.process import Process
from kernel.terminals import Stop, Terminal

PROVIDER_DOWN = 75
_SIGN_IN, _NOT_FOUND = -32000, -32002
_LIMITED = re.compile(
    r"rate.?limit|too many requests|overloaded|resource.exhausted|usage limit|insufficient.quota"
    r"|quota exceeded|(status|error|code|http)\W{0,4}(429|529)\b",
    re.IGNORECASE,
)
_LONGEST_QUOTE = 500


def of_error(error: RequestError, prompted: bool) -> Stop:
    said = f"{error} {error.data or ''}".strip()
    quote = said[:_LONGEST_QUOTE]
    if error.code == 429 or _LIMITED.search(said):
        return Stop(Terminal.BLOCKED_RATE_LIMITED, f"The agent's provider is limiting it: {quote}")
    if error.code == _SIGN_IN:
        return Stop(Terminal.BLOCKED_PRECONDITION, f"The agent needs a sign-in: {quote}")
    if error.code == _NOT_FOUND and not prompted:
        return Stop(Terminal.BLOCKED_PRECONDITION, f"The agent lacks something: {quote}")
    return Stop(Terminal.FAILED, f"The agent answered with an error: {quote}")


def of_silence(process: Process, greeted: bool) -> Stop:
    if process.fault:
        return Stop(Terminal.FAILED, process.fault)
    if process.status == PROVIDER_DOWN:
        return Stop(Terminal.BLOCKED_RATE_LIMITED, "The agent says that its provider is down.")
    how = "closed its output" if process.status is None else f"exited with status {process.status}"
    last = process.output.strip().rpartition("\n")[2][-_LONGEST_QUOTE:]
    words = f" Its last line: {last}" if last else ""
    if greeted:
        return Stop(Terminal.FAILED, f"The agent {how}.{words}")
    reason = f"The agent {how} before it spoke the Agent Client Protocol.{words}"
    return Stop(Terminal.BLOCKED_HOST_UNAVAILABLE, reason)
