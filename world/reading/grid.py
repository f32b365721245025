"""A file of any format as columns of text under headers, with the row that each cell came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from statistics import median_low

from world.reading.limits import check_shape
from world.refusal import Refusal
from world.values import fold

Line = tuple[int, Sequence[str]]

_LINES_TO_FIND_HEADER = 60
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?")


class Exact(str):
    """A number that the file held as a number, so that its point is surely a decimal point."""


class Items(str):
    """A list that the file held as a list, written as JSON."""


@dataclass(frozen=True)
class Grid:
    name: str
    headers: Sequence[str]
    columns: Sequence[Sequence[str]]
    numbers: Sequence[int]
    """Each row's number, as a spreadsheet shows it."""
    unit: str = "row"
    table: str | None = None
    """Set by a format that knows which table it holds."""
    warnings: list[str] = field(default_factory=list)

    def place(self, row: int) -> str:
        return f"{self.unit} {self.numbers[row]}"

    def refusal(self, row: int, column: int | None, what: str, fix: str) -> Refusal:
        header = "" if column is None else f", column {quoted(self.headers[column])}"
        return Refusal("invalid_file", f"{self.name}, {self.place(row)}{header}: {what}", fix)


def quoted(text: str) -> str:
    line = " ".join(text[:200].split())
    return f'"{line[:57]}..."' if len(line) > 60 else f'"{line}"'


def unreadable(name: str, what: str, fix: str) -> Refusal:
    return Refusal("invalid_file", f"{name} {what}.", fix)


def grid_of(name: str, lines: Iterable[Line]) -> Grid:
    """The table in a sheet's lines, without its title, empty rows and row of totals."""
    filled = _filled(name, lines)
    first = list(islice(filled, _LINES_TO_FIND_HEADER))
    if not first:
        raise unreadable(name, "is empty", "Add a row of headers and a row for each record.")
    start = _header_position(first)
    top, header = first[start]
    warnings = [f"Row {top} was read as the header; what is above it was left out."] * bool(start)
    numbers, rows = [], []
    for number, cells in chain(first[start + 1 :], filled):
        if len(cells) > len(header) and _extent(cells) > len(header):
            what = f"it has {_extent(cells)} cells, and the header has {len(header)}."
            fix = "Put quotes round a value that holds the separator, or add a header."
            raise Refusal("invalid_file", f"{name}, row {number}: {what}", fix)
        if cells != header:  # joined exports repeat it
            numbers.append(number)
            rows.append(cells)
    if len(rows) > 1 and _is_total(rows[-1], rows[-2]):
        warnings.append(f"Row {numbers.pop()} was read as a row of totals and left out.")
        rows.pop()
    if short := [n for n, cells in zip(numbers, rows, strict=True) if len(cells) < _extent(header)][
        :1
    ]:
        warnings.append(
            f"Row {short[0]} has fewer cells than the header; the rest were read as empty."
        )
    columns = list(zip_longest(header, *rows, fillvalue=""))
    named = [(at, c) for at, c in enumerate(columns, 1) if any(map(str.strip, c))]
    headers = [" ".join(column[0].split()) or f"Column {at}" for at, column in named]
    return Grid(name, headers, [column[1:] for _, column in named], numbers, warnings=warnings)


def _filled(name: str, lines: Iterable[Line]) -> Iterator[Line]:
    widest = 0
    for count, (number, cells) in enumerate(lines):
        widest = max(widest, len(cells))
        check_shape(name, count, widest)
        if any(map(str.strip, cells)):
            yield number, cells


def _extent(cells: Sequence[str]) -> int:
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _count(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _header_position(lines: Sequence[Line]) -> int:
    """The first line that is as full as the table's lines are. A title is narrower."""
    counts = [_count(cells) for _, cells in lines]
    wide = [count for count in counts if count > 1]
    if len(wide) < 2:
        return 0
    # One less, for the nameless column of row numbers that data frames write.
    usual = median_low(wide)
    return next(
        at
        for at, count in enumerate(counts)
        if count >= max(usual - 1, min(usual, 3))
        or (count > 1 and count == usual - 1 and not lines[at][1][0].strip())
    )


def _is_total(cells: Sequence[str], above: Sequence[str]) -> bool:
    label, *rest = (cell for cell in cells if cell.strip())
    sums = not any(re.search(r"[^\W\d_]{4}", cell) for cell in rest)
    return bool(_TOTAL.fullmatch(fold(label))) and sums and _count(cells) < _count(above)
