"""How large a file may be."""

import io
import zipfile

from world.refusal import Refusal

MOST_BYTES = 200 * 2**20
MOST_UNPACKED_BYTES = 1000 * 2**20
MOST_ROWS = 1_000_000
MOST_COLUMNS = 500
MOST_CELLS = 50_000_000
MOST_NESTING = 20


def too_large(name: str, what: str, fix: str = "Split it, and add the parts in turn.") -> Refusal:
    return Refusal("too_large", f"{name} {what}.", fix)


def check_size(name: str, content: bytes) -> None:
    if len(content) > MOST_BYTES:
        raise too_large(name, f"is larger than {MOST_BYTES // 2**20} MB")


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > MOST_COLUMNS:
        fix = "Remove the columns that your tests do not need."
        raise too_large(name, f"has more than {MOST_COLUMNS:,} columns", fix)
    if rows > MOST_ROWS:
        raise too_large(name, f"has more than {MOST_ROWS:,} rows")
    if rows * columns > MOST_CELLS:
        raise too_large(name, f"has more than {MOST_CELLS:,} cells")


def unzip(name: str, content: bytes) -> zipfile.ZipFile:
    """The sizes that an archive states can be trusted: `zipfile` reads no further."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise too_large(name, f"unpacks to more than {MOST_UNPACKED_BYTES // 2**20:,} MB")
    return archive
