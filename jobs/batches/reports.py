"""A batch as files for CI and for spreadsheets. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Callable
from xml.etree import ElementTree

from jobs.batches.batches import BatchReport, Cell, Line
from jobs.batches.totals import Totals
from jobs.packing import pack
from scoring.sheet import Verdict

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_MARKDOWN = re.compile(r"[\\`*_{}\[\]()<>#|!~&$@:]")
_COLUMNS = [
    "label",
    "id",
    "agent",
    "test",
    "test_version",
    "title",
    "round",
    "status",
    "verdict",
    "reason",
    "call_count",
    "seconds",
    "tokens",
    "cost",
]
_NOT_RUN = "It was not run, or has not been graded."


def headline(totals: Totals) -> str:
    """A rate never stands without how much was measured."""
    measured = f"{totals.measured} of {totals.total} measured"
    if totals.pass_rate is None or totals.interval is None:
        return f"No pass rate: {measured}"
    low, high = totals.interval
    return f"{totals.pass_rate:.0%} passed (95% interval {low:.0%} to {high:.0%}), {measured}"


def junit(batch: BatchReport) -> str:
    """A void or missing run is an error, so that no CI shows it as green."""
    totals = batch.summary
    counts = {
        "tests": totals.total,
        "failures": totals.failed,
        "errors": totals.void + totals.missing,
    }
    root = ElementTree.Element("testsuites")
    suite = _element(root, "testsuite", name=batch.agent, time=totals.seconds, **counts)
    for line in batch.tests:
        for round, run in enumerate(line.runs, 1):
            name = line.title + (f" [{round}]" if batch.repeat > 1 else "")
            seconds = run.seconds or 0 if run else 0
            case = _element(suite, "testcase", classname=line.test, name=name, time=seconds)
            if run is None or run.verdict is None:
                _element(case, "error", type="MISSING", message=_NOT_RUN)
            elif not run.verdict.passed:
                tag = "failure" if run.verdict is Verdict.FAIL else "error"
                _element(
                    case, tag, type=run.verdict, message=run.reason
                ).text = f"{run.label} ({run.id})"
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=True) + "\n"


def markdown(batch: BatchReport) -> str:
    totals = batch.summary
    tokens = "unknown" if totals.tokens is None else f"{totals.tokens:,}, by the agent's own report"
    facts = [f"{totals.calls:,} calls", f"{totals.seconds:,.1f} s", f"tokens {tokens}"]
    facts += [
        f"pass^{k} {chance:.0%}" for k, chance in totals.pass_k.items() if k == batch.repeat > 1
    ]
    rows = map(_row, batch.tests)
    head = [f"## {plain(batch.agent)}", "", f"**{headline(totals)}**", "", " · ".join(facts), ""]
    return "\n".join([*head, "| Test | Passed | Runs | Why |", "|---|---|---|---|", *rows]) + "\n"


def spreadsheet(batch: BatchReport) -> str:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(_COLUMNS)
    cells: list[Cell] = [run for line in batch.tests for run in line.runs if run]
    for run in cells + batch.retried:
        writer.writerow(_cell(getattr(run, column)) for column in _COLUMNS)
    return file.getvalue()


FORMATS: dict[str, tuple[str, Callable[[BatchReport], str]]] = {
    "xml": ("application/xml", junit),
    "md": ("text/markdown", markdown),
    "csv": ("text/csv", spreadsheet),
    "json": ("application/json", pack),
}


def _element(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    clean = {name: _NOT_XML.sub("\ufffd", str(value)) for name, value in attributes.items()}
    return ElementTree.SubElement(parent, tag, clean)


def _row(line: Line) -> str:
    verdicts = " ".join(run.verdict if run and run.verdict else "MISSING" for run in line.runs)
    why = next((run.reason for run in line.runs if run and run.reason), "")
    cells = [plain(line.title), f"{line.passed} of {line.measured}", verdicts, plain(why)]
    return f"| {' | '.join(cells)} |"


def plain(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(_NOT_XML.sub(" ", text).split()))


def _cell(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
