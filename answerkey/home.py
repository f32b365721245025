"""The folder that holds the local workspace, the stored login, and which servers are running."""

import json
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

_SERVING = "serving-*.json"


@dataclass(frozen=True)
class Address:
    url: str
    key: str = field(repr=False)


def folder() -> Path:
    return Path(os.environ.get("ANSWERKEY_HOME") or "~/.answerkey").expanduser().absolute()


def made() -> Path:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder()


def secret(name: str, prefix: str = "") -> str:
    """Made the first time that it is asked for. Commands that start together get the same one."""
    path = folder() / name
    if not path.exists():
        with _draft(prefix + secrets.token_urlsafe(32)) as draft, suppress(FileExistsError):
            path.hardlink_to(draft)
    return path.read_text(encoding="utf-8").strip()


def login() -> Address | None:
    return _read(folder() / "login.json")


def keep_login(address: Address) -> None:
    with _draft(json.dumps(vars(address))) as draft:
        draft.replace(folder() / "login.json")


def forget_login() -> None:
    (folder() / "login.json").unlink(missing_ok=True)


@contextmanager
def advertising(address: Address) -> Iterator[None]:
    """The lock, not the file, says that a server runs: it goes with a process that is killed."""
    import fcntl  # not on Windows, where the client must still load

    for earlier in folder().glob(_SERVING):
        if not _is_locked(earlier):
            earlier.unlink(missing_ok=True)
    path = folder() / f"serving-{address.url.rpartition(':')[2]}.json"
    with _draft(json.dumps(vars(address))) as draft, draft.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        draft.replace(path)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)


def running() -> list[Address]:
    alive = (_read(path) for path in sorted(folder().glob(_SERVING)) if _is_locked(path))
    return [address for address in alive if address]


def _is_locked(path: Path) -> bool:
    import fcntl

    try:
        with path.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _read(path: Path) -> Address | None:
    try:
        return Address(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


@contextmanager
def _draft(text: str) -> Iterator[Path]:
    """A whole file that only its owner can read, ready to be given its name."""
    descriptor, name = tempfile.mkstemp(dir=made(), prefix=".draft-")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
