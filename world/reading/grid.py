"""A file of any format as columns of text under headers, with the row that each cell came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from statistics import median_low

from world.reading.limits import MOST_COLUMNS, check_shape
from world.reading.progress import counting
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
    filled = filled_lines(name, lines)
    first = list(islice(filled, _LINES_TO_FIND_HEADER))
    if not first:
        raise unreadable(name, "is empty", "Add a row of headers and a row for each record.")
    start = _header_position(first)
    top, header = first[start]
    warnings = [f"Row {top} was read as the header; what is above it was left out."] * bool(start)
    numbers, rows = list[int](), list[Sequence[str]]()
    shared = dict[str, str]().setdefault  # most cells repeat, and are then held once
    for number, cells in counting(chain(first[start + 1 :], filled)):
        if len(cells) > len(header) and _extent(cells) > len(header):
            what = f"it has {_extent(cells)} cells, and the header has {len(header)}."
            fix = "Put quotes round a value that holds the separator, or add a header."
            raise Refusal("invalid_file", f"{name}, row {number}: {what}", fix)
        if cells != header:  # joined exports repeat it
            numbers.append(number)
            rows.append(tuple(map(shared, cells, cells)))
    if len(rows) > 1 and _is_total(rows[-1], rows[-2]):
        warnings.append(f"Row {numbers.pop()} was read as a row of totals and left out.")
        rows.pop()
    if rows and len(rows[-1]) < _extent(header) <= len(rows[0]):
        warnings.append(f"Row {numbers[-1]} ends early. The file may have been cut short.")
    columns = list(zip_longest(header, *rows, fillvalue=""))
    named = [(at, c) for at, c in enumerate(columns, 1) if any(map(str.strip, c))]
    headers = _distinct(" ".join(column[0].split()) or f"Column {at}" for at, column in named)
    if sum("@" in each or each[0].isdigit() for each in headers) * 2 >= len(headers):
        warnings.append(f"Row {top} was read as the header. If it is a record, add one above it.")
    return Grid(name, headers, [column[1:] for _, column in named], numbers, warnings=warnings)


def filled_lines(name: str, lines: Iterable[Line]) -> Iterator[Line]:
    widest = 0
    for count, line in enumerate(line for line in lines if any(map(str.strip, line[1]))):
        if len(line[1]) > widest:
            widest = max(widest, _extent(line[1]))
        check_shape(name, count, widest)
        yield line if len(line[1]) <= MOST_COLUMNS else (line[0], line[1][:MOST_COLUMNS])


def _distinct(headers: Iterable[str]) -> list[str]:
    """A second "Note" is "Note 2", so that a mapping can tell them apart."""
    named: dict[str, str] = {}
    for header in headers:
        numbered = (f"{header} {number}" for number in range(2, MOST_COLUMNS + 2))
        free = next(each for each in chain([header], numbered) if fold(each) not in named)
        named[fold(free)] = free
    return list(named.values())


def _extent(cells: Sequence[str]) -> int:
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _count(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _header_position(lines: Sequence[Line]) -> int:
    """The first line that reaches about as far as the table's lines do. A title is narrower."""
    extents = [_extent(cells) for _, cells in lines if _count(cells) > 1]
    if len(extents) < 2:
        # One column: a title stands apart from it.
        gaps = [at for at in range(1, len(lines)) if lines[at][0] > lines[at - 1][0] + 1]
        return gaps[0] if len(gaps) == 1 and gaps[0] <= min(2, len(lines) - 3) else 0
    usual = median_low(extents)
    for at, (_, cells) in enumerate(lines):
        count, extent = _count(cells), _extent(cells)
        if count > 1 and (extent >= usual or (count > 2 and count * 4 >= usual * 3)):
            return at
    return 0


def _is_total(cells: Sequence[str], above: Sequence[str]) -> bool:
    label, *rest = (cell for cell in cells if cell.strip())
    sums = not any(re.search(r"[^\W\d_]{4}", cell) for cell in rest)
    return bool(_TOTAL.fullmatch(fold(label))) and sums and _count(cells) < _count(above)
