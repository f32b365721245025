"""Users' text files, read byte for byte, and the folder that tests are exported to."""

import codecs
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import click

from answerkey.errors import InvalidInput, ServerError

TEXT_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)

_TEST_FILES = ("test.json", "code.py")
_LEDGER = ".exported"
_EXPORTED = re.compile(r"[\w-]+/(test\.json|code\.py)")


def read(path: Path) -> str:
    """Line ends stay as they are. "-" is the standard input."""
    held = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    wide = held.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return held.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        where = held.count(b"\n", 0, error.start) + 1
        message = f"{path}, line {where}: this is not UTF-8 text."
        raise InvalidInput("invalid_input", message, "Save the file as UTF-8.") from None


def requests_in(text: str) -> list[str]:
    """A blank line parts them. Only a request's last line end is dropped."""
    runs = groupby(text.split("\n"), lambda line: bool(line.strip()))
    return ["\n".join(lines).removesuffix("\r") for filled, lines in runs if filled]


def read_tests(folder: Path) -> dict[str, str]:
    found = [
        path
        for details in folder.rglob(_TEST_FILES[0])
        for path in map(details.with_name, _TEST_FILES)
        if path.is_file()
    ]
    return {path.relative_to(folder).as_posix(): read(path) for path in found}


def write_tests(folder: Path, files: Mapping[str, str]) -> list[str]:
    """Write them, remove what only an earlier export wrote, and name the folders so emptied."""
    if odd := [name for name in files if not _EXPORTED.fullmatch(name)]:
        message = f"The server sent a file named {odd[0]!r}, which is not a test's."
        raise ServerError("unexpected_reply", message, "Upgrade this client.")
    ledger = folder / _LEDGER
    earlier = read(ledger).split() if ledger.exists() else []
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content.encode())
    stale = [folder / name for name in earlier if name not in files and _EXPORTED.fullmatch(name)]
    for path in stale:
        path.unlink(missing_ok=True)
        with suppress(OSError):  # it holds files of the user's own
            path.parent.rmdir()
    ledger.write_text("".join(f"{name}\n" for name in sorted(files)), encoding="utf-8")
    return sorted({path.parent.name for path in stale})
