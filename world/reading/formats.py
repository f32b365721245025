"""Opens a file as grids, going by what is in it and not by its name."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from zipfile import BadZipFile

from world.reading.delimited import read_delimited
from world.reading.documents import read_json
from world.reading.grid import Grid, unreadable
from world.reading.layout import Exports
from world.reading.limits import check_size
from world.reading.text import decode
from world.reading.upload import Upload
from world.reading.workbook import read_workbook
from world.snapshot import Snapshot

ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r"""\s*(\{\s*["}]|\[\s*[\[\]{])""")


@contextmanager
def opening(upload: Upload) -> Iterator[None]:
    """Refuse a file that nothing could read, or whose archive proves damaged inside the block."""
    name, content = upload.name, upload.content
    check_size(name, content)
    if content.startswith(_OLD_OFFICE):
        fix = "Save it as XLSX with no password, or as CSV."
        raise unreadable(name, "is an old or a locked workbook", fix)
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise unreadable(name, "is a damaged archive", "Export it again.") from None


def is_json(name: str, text: str) -> bool:
    return bool(_JSON.match(text)) or name.lower().endswith((".json", ".jsonl", ".ndjson"))


def open_grids(upload: Upload, exports: Exports, snapshot: Snapshot) -> Sequence[Grid]:
    """The file's tables in the order to read them, its main one last."""
    name, content = upload.name, upload.content
    with opening(upload):
        if grids := exports.open and exports.open(upload, snapshot):
            return grids
        if content.startswith(ZIP):
            return [read_workbook(upload)]
    text, warnings = decode(name, content)
    if is_json(name, text):
        parts = [layout.parts.short_name for layout in exports.layouts if layout.parts]
        grid = read_json(name, text, parts)
    else:
        grid = read_delimited(name, text)
    grid.warnings.extend(warnings)
    return [grid]
