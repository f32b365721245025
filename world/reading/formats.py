"""Opens a file as grids, going by what is in it and not only by its name."""

from world.reading.delimited import read_delimited
from world.reading.grid import Grid
from world.reading.layout import Exports
from world.reading.limits import MOST_BYTES, too_large
from world.reading.text import decode
from world.reading.upload import Upload


def open_grids(upload: Upload, exports: Exports) -> list[Grid]:
    """The file's tables in the order to read them, its main one last."""
    if len(upload.content) > MOST_BYTES:
        raise too_large(upload.name, f"is larger than {MOST_BYTES // 2**20} MB")
    text, warnings = decode(upload.name, upload.content)
    grid = read_delimited(upload.name, text)
    grid.warnings.extend(warnings)
    return [grid]
