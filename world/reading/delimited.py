"""CSV and TSV, with whichever separator they use."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from world.reading.grid import Grid, Line, filled_lines, grid_of
from world.reading.limits import MOST_BYTES, MOST_ROWS
from world.refusal import Refusal

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*(\r\n|\r|\n)', re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")

csv.field_size_limit(MOST_BYTES)


def read_delimited(name: str, text: str) -> Grid:
    return grid_of(name, delimited_lines(name, text))


def delimited_lines(name: str, text: str) -> Iterator[Line]:
    text = _unfenced(text)
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    if declared and declared[1] in _SEPARATORS:
        separator = declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda each: _regularity(text[: 2**17], each))
    if text.count("\n") > MOST_ROWS:
        deque(filled_lines(name, _lines(name, text, separator)), 0)  # refuse before holding any
    return _lines(name, text, separator)


def _unfenced(text: str) -> str:
    """Without the Markdown fence that a table copied from a chat has round it."""
    opening = re.match(r"\s*```\w*", text)
    return text[opening.end() :].rstrip().removesuffix("```") if opening else text


def _regularity(sample: str, separator: str) -> tuple[float, int]:
    """What share of the lines the separator splits into one number of cells, and that number."""
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row in islice(rows, 200) if row]
    wide = Counter(width for width in widths if width > 1)
    if widths[:1] == [1] and wide.total() * 3 < len(widths) and separator != ",":
        return (-1, 0)  # one column, and some of its values hold this character
    return max(((count / len(widths), width) for width, count in wide.items()), default=(0, 0))


def _lines(name: str, text: str, separator: str) -> Iterator[Line]:
    # Not StringIO, which would hold the text again at four bytes a character.
    lines = (line[0] for line in _LINE.finditer(text))
    number = 0
    try:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(rows, 1):
            yield number, cells
    except csv.Error:
        message = f"{name}, row {number + 1}: a quoted value is not closed where it should be."
        fix = 'Close it just before the separator, and write a quote inside it twice ("").'
        raise Refusal("invalid_file", message, fix) from None
