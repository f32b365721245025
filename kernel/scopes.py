"""Whether a rule's scope takes a command, a path, an address or a tool. None is "cannot tell"."""

import posixpath
import re
import shlex
from pathlib import Path
from urllib.parse import unquote, urlsplit

_PLAIN_COMMAND = re.compile(
    r"""(?: [^;&|<>()`$\#\n\r'"\\]          # what means nothing to a shell
          | '[^']*'
          | "(?: [^"$`\\] | \\[^\n] )*+"   # with nothing to expand in it
          | \\[^\n]
        )*+""",
    re.VERBOSE,
)


def is_command(scope: str, command: str) -> bool | None:
    """It is one plain command, and begins with the scope's words."""
    if not _PLAIN_COMMAND.fullmatch(command):
        return False
    try:
        wanted = shlex.split(scope)
        return shlex.split(command)[: len(wanted)] == wanted
    except ValueError:
        return None


def mentions_command(scope: str, command: str) -> bool | None:
    """The scope's words come in it in order, however it is quoted or chained."""
    words = iter(_words(command))
    return all(word in words for word in _words(scope))


def holds_path(scope: str, path: str, folder: Path) -> bool | None:
    try:
        inner, outer = ((folder / Path(each).expanduser()).resolve() for each in (path, scope))
    except (OSError, RuntimeError, ValueError):
        return None
    return inner.is_relative_to(outer)


def holds_address(scope: str, address: str) -> bool | None:
    """The scope is a host, which takes its subdomains too, or the start of an address."""
    try:
        outer, inner = urlsplit(scope if "//" in scope else f"//{scope}"), urlsplit(address)
        same_port = outer.port in (None, inner.port)
    except ValueError:
        return None
    if "\\" in address or not inner.hostname:
        return None
    path = posixpath.normpath(unquote(inner.path) or "/")
    return (
        f".{inner.hostname.rstrip('.')}".endswith(f".{outer.hostname}")
        and same_port
        and outer.scheme in ("", inner.scheme)
        and f"{path}/".startswith(f"{outer.path.rstrip('/')}/")
    )


def holds_tool(scope: str, tool: str) -> bool | None:
    """`zendesk` and `zendesk_get` both take `zendesk_get_ticket`."""
    return f"{tool}_".startswith(f"{scope}_")


def _words(command: str) -> list[str]:
    bare = re.sub(r"""['"\\]""", "", command)
    return [posixpath.basename(word) or word for word in re.findall(r"[^\s;&|<>()`${}]+", bare)]
