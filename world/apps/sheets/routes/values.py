"""The routes of `spreadsheets.values`."""

import re
from itertools import zip_longest

from world.apps.sheets import values
from world.apps.sheets.routes.books import BOOK, at_most
from world.rest.given import Given
from world.rest.http import malformed
from world.rest.routes import route
from world.rest.visit import Visit
from world.tool import Tool
from world.values import Json, Record

_RANGE = BOOK + "/values/{range}"
_WAYS = ("ROWS", "COLUMNS")
_MOST_CELLS = 1_000_000


@route("GET", _RANGE, values.get_values)
def get(visit: Visit, id: str, range: str) -> Record:
    params = visit.params
    params.choice("dateTimeRenderOption", "FORMATTED_STRING")
    how = params.choice("valueRenderOption", "FORMATTED_VALUE", "FORMULA", "UNFORMATTED_VALUE")
    way, found = params.choice("majorDimension", *_WAYS), _call(visit, values.get_values, id, range)
    lines = found["values"] if way == "ROWS" else _turned(found["values"], "")
    if how != "FORMATTED_VALUE":
        lines = [[_unformatted(cell) for cell in line] for line in lines]
    return {"range": found["range"], "majorDimension": way, "values": lines or None}


@route("GET", BOOK + "/values:batchGet", values.get_values)
def get_many(visit: Visit, id: str) -> Record:
    ranges = at_most(visit.params.texts("ranges"), "ranges")
    return {"spreadsheetId": id, "valueRanges": [get.handler(visit, id, each) for each in ranges]}


@route("PUT", _RANGE, values.update_values)
def update(visit: Visit, id: str, range: str) -> Record:
    return _write(visit, values.update_values, id, range, visit.body, visit.params)


@route("POST", BOOK + "/values:batchUpdate", values.update_values)
def update_many(visit: Visit, id: str) -> Record:
    done = [
        _write(visit, values.update_values, id, each.need("range"), each, visit.body)
        for each in at_most(visit.body.parts("data"), "data")
    ]
    totals = {
        f"totalUpdated{what}": sum(each[f"updated{what}"] for each in done)
        for what in ("Rows", "Columns", "Cells")
    }
    return {"spreadsheetId": id, **totals, "responses": done}


@route("POST", _RANGE + ":append", values.append_values)
def append(visit: Visit, id: str, range: str) -> Record:
    visit.params.choice("insertDataOption", "OVERWRITE", "INSERT_ROWS")  # the same, below the end
    done = _write(visit, values.append_values, id, range, visit.body, visit.params)
    return {"spreadsheetId": id, "updates": done}


@route("POST", _RANGE + ":clear", values.clear_values)
def clear(visit: Visit, id: str, range: str) -> Record:
    cleared = _call(visit, values.clear_values, id, range)
    return {"spreadsheetId": id, "clearedRange": cleared["range"]}


def _call(visit: Visit, tool: Tool, id: str, range: str, **more: Json) -> Record:
    return visit.call(tool, spreadsheet_id=id, range=range, **more)


def _write(visit: Visit, tool: Tool, id: str, range: str, given: Given, options: Given) -> Record:
    given.skip("range")
    lines = given.take("values") or []
    if not isinstance(lines, list) or not all(isinstance(line, list) for line in lines):
        raise malformed("values must be a list of lists.")
    if given.choice("majorDimension", *_WAYS) == "COLUMNS":
        lines = _turned(lines, None)
    how = options.need("valueInputOption")
    done = _call(visit, tool, id, range, values=lines, value_input_option=how)
    counts = {f"updated{what.capitalize()}": done[what] for what in ("range", "rows", "columns")}
    return {"spreadsheetId": id, **counts, "updatedCells": done["cells"]}


def _turned(lines: list[list[Json]], blank: str | None) -> list[list[Json]]:
    if len(lines) * max(map(len, lines), default=0) > _MOST_CELLS:
        raise malformed(f"The range has more than {_MOST_CELLS:,} cells.", "Send it in parts.")
    return [list(line) for line in zip_longest(*lines, fillvalue=blank)]


def _unformatted(cell: str) -> str | bool | int | float:
    if found := re.fullmatch(r"(-?)[$€£]?((?:0|[1-9][0-9,]{0,18})(\.[0-9]{1,15})?)", cell):
        digits = found[1] + found[2].replace(",", "")
        return float(digits) if found[3] else int(digits)
    return {"TRUE": True, "FALSE": False}.get(cell, cell)
