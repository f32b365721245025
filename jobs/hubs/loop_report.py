"""The loop log as Markdown."""

from collections.abc import Iterable

from jobs.batches.reports import plain
from jobs.hubs.loop_log import Entry, LoopLog, Standing

NOT_MEASURED = "not measured"
_ARMS = "Release|Agent|Arm|Completed per 1,000 tokens|Completion|Tokens|Calls|Documents"
_RUNS = "Label|Release|Followed|Arm|Rows matched|Calls|Documents|Tokens|Time|Verdict"


def markdown(name: str, log: LoopLog) -> str:
    lines = [f"# Loop log: {plain(name)}"]
    if log.arms:
        lines += ["", "## Tasks completed per token", "", *_table(_ARMS, map(_arm, log.arms))]
    lines += ["", "## Runs", "", *_table(_RUNS, map(_run, log.entries))]
    counted = "".join(f" {plain(how)}." for how in log.counted)
    return "\n".join([*lines, "", f"Tokens are the agents’ own reports.{counted}"]) + "\n"


def _table(headers: str, rows: Iterable[list[str]]) -> list[str]:
    names = headers.split("|")
    lines = [names, ["---"] * len(names), *([*map(plain, row)] for row in rows)]
    return [f"| {' | '.join(line)} |" for line in lines]


def _arm(arm: Standing) -> list[str]:
    rate = _told(arm.completion_rate, f"{{:.0%}} ({arm.completed} of {arm.measured})")
    return [
        f"{arm.release.server} {arm.release.version}",
        arm.agent,
        arm.arm,
        _told(arm.per_thousand_tokens, "{:.2f}"),
        rate + f", {arm.measured} of {arm.total} measured" * (arm.measured < arm.total),
        *map(_told, (arm.tokens, arm.calls, arm.documents)),
    ]


def _run(run: Entry) -> list[str]:
    return [
        run.label,
        f"{run.server} {run.release}",
        run.change,
        run.arm,
        _told(run.matched, f"{{}} of {run.rows}"),
        *map(_told, (run.calls, run.documents, run.tokens)),
        _told(run.seconds, "{:.2f} s"),
        run.verdict or run.status,
    ]


def _told(value: float | None, form: str = "{:,}") -> str:
    return NOT_MEASURED if value is None else form.format(value)
