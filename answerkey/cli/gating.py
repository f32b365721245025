"""How a command ends on a batch: its summary, its files for CI, its gate and its exit status."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import click

from answerkey.cli import files, output, verdicts
from answerkey.client import Client
from answerkey.client.batches import Format
from answerkey.errors import Conflict, InvalidInput
from answerkey.shapes import Batch, Gate, Json, RunReport

F = TypeVar("F", bound=Callable[..., Any])

_SHARE = click.FloatRange(0, 1)
_WRITTEN = click.Path(dir_okay=False, writable=True, path_type=Path)
_OPTIONS = (
    ("--min-pass-rate", "R", _SHARE, "Exit 1 below this rate, or if any run is void or missing."),
    ("--baseline", "F", files.TEXT_FILE, "Exit 1 if the rate falls below this baseline's."),
    ("--write-baseline", "F", _WRITTEN, "Write this batch as a baseline, if its gate is green."),
    ("--tolerance", "R", _SHARE, "How far the rate may fall; else the baseline's own, or 0."),
    ("--junit", "F", _WRITTEN, "Write JUnit XML."),
    ("--markdown", "F", _WRITTEN, "Write a Markdown summary."),
    ("--csv", "F", _WRITTEN, "Write a row for each run."),
)


def options(command: F) -> F:
    """The arguments of `Demands.of`."""
    for name, metavar, kind, help in reversed(_OPTIONS):
        command = click.option(name, metavar=metavar, type=kind, help=help)(command)
    return command


@dataclass(frozen=True)
class Demands:
    min_pass_rate: float | None
    baseline: Json
    write_baseline: Path | None
    tolerance: float | None
    reports: dict[Format, Path]

    @classmethod
    def of(cls, baseline: Path | None, junit: Path, markdown: Path, csv: Path, **rest: Any) -> Self:
        """What can be wrong with them is found now, and not after an hour of runs."""
        if rest["tolerance"] is not None and not (baseline or rest["write_baseline"]):
            raise click.UsageError("--tolerance goes with --baseline or --write-baseline.")
        wanted: dict[Format, Path] = {"xml": junit, "md": markdown, "csv": csv}
        for path in filter(None, [*wanted.values(), rest["write_baseline"]]):
            path.parent.mkdir(parents=True, exist_ok=True)
        held = _read_baseline(baseline, rest["tolerance"]) if baseline else None
        return cls(baseline=held, reports={f: p for f, p in wanted.items() if p}, **rest)

    def gate(self, client: Client, batch: Batch) -> Gate | None:
        if self.min_pass_rate is None and self.baseline is None:
            return None
        try:
            return client.gate(batch, self.min_pass_rate, self.baseline)
        except InvalidInput as error:
            fix = "A rate is from 0 to 1, and a baseline is what --write-baseline wrote."
            raise InvalidInput(error.code, error.message, fix) from None


def conclude(
    client: Client, batch: Batch, runs: list[RunReport], demands: Demands, as_json: bool
) -> None:
    gate, totals = demands.gate(client, batch), batch["summary"]
    for format, path in demands.reports.items():
        path.write_bytes(client.report(batch, format).encode())
    if as_json:
        summary = {"batch": batch["id"], "agent": batch["agent"], **totals, "gate": gate}
        output.dump({"runs": runs, "summary": summary})
    else:
        verdicts.print_totals(batch)
        if gate:
            word = ("Gate met.", "bold green") if gate["green"] else ("Gate missed.", "bold red")
            output.say(word, *(f" {reason}" for reason in gate["reasons"]))
    met = gate is None or gate["green"]
    if demands.write_baseline:
        met = _write_baseline(client, batch, demands.write_baseline, demands.tolerance, met)
    raise click.exceptions.Exit(2 if not totals["measured"] else 0 if met else 1)


def _read_baseline(path: Path, tolerance: float | None) -> Json:
    try:
        held = {**json.loads(files.read(path))}
    except (ValueError, TypeError, RecursionError):
        fix = "Write one with --write-baseline."
        raise InvalidInput("invalid_input", f"{path} is not a baseline.", fix) from None
    return held if tolerance is None else {**held, "tolerance": tolerance}


def _write_baseline(
    client: Client, batch: Batch, path: Path, tolerance: float | None, met: bool
) -> bool:
    if not met:
        output.note(f"{path} was not written, because the gate was missed.")
        return False
    try:
        baseline = client.baseline(batch, tolerance)
    except Conflict as error:
        output.note(f"{path} was not written. {error}")
        return False
    path.write_text(json.dumps(baseline, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    output.note(f"Wrote the baseline to {path}.")
    return True
