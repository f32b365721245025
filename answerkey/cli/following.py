"""Follows a job, printing each item once it has ended."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from rich.live import Live
from rich.spinner import Spinner

from answerkey.cli import output
from answerkey.cli.connecting import is_temporary
from answerkey.client import Client
from answerkey.shapes import Item, Job

no_wait_option = click.option("--no-wait", is_flag=True, help="Queue the job and return at once.")

_STYLES = {"ready": "green", "rejected": "yellow", "failed": "red"}
_INDENT = 10


@contextmanager
def progress(as_json: bool) -> Iterator[Callable[[str], None]]:
    """Gives a way to say how far things are. It shows only on a terminal, and leaves no trace."""
    console, spinner = output.console(stderr=as_json), Spinner("dots")
    if not console.is_terminal:
        yield lambda words: None
        return
    with Live(spinner, console=console, transient=True, redirect_stdout=False):
        yield lambda words: spinner.update(text=output.text(words))


def conclude(client: Client, job: Job, as_json: bool, no_wait: bool = False) -> None:
    """End the command with the job: status 1 if an item was not kept."""
    if no_wait:
        _leave(job)
    else:
        job = follow(client, job, as_json)
    if as_json:
        output.dump(job)
    elif no_wait:
        output.line(f"Queued job {job['id']}, with {output.counted(len(job['items']), 'item')}.")
    else:
        _sum_up(job)
    if any(item["status"] in ("rejected", "failed") for item in job["items"]):
        raise click.exceptions.Exit(1)


def follow(client: Client, job: Job, as_json: bool, quiet: bool = False) -> Job:
    now, printed = job, 0
    try:
        with progress(as_json) as tell:
            for now in client.follow(job):
                items = now["items"]
                while printed < len(items) and items[printed]["status"] != "running":
                    if not (as_json or quiet):
                        _print(now, items[printed])
                    printed += 1
                if printed < len(items):
                    tell(f"{_standing(items)} · {items[printed]['title']}")
    except KeyboardInterrupt:
        _leave(job)
        raise
    return now


def _standing(items: list[Item]) -> str:
    if reading := items[0]["progress"]:
        return f"{reading['stage'].capitalize()}, {output.counted(reading['rows'], 'row')} read"
    return f"{sum(item['status'] != 'running' for item in items)} of {len(items)} done"


def _leave(job: Job) -> None:
    again = output.command("task", "wait", job["project"], job["id"])
    if is_temporary():
        serve = output.command("serve")
        output.note(
            "The job is saved, but no workspace is running. "
            f"It goes on when you run `{serve}`, or follow it with: {again}"
        )
    else:
        output.note(f"The job goes on. Follow it with: {again}")


def _print(job: Job, item: Item) -> None:
    status = (item["status"].ljust(_INDENT), f"bold {_STYLES[item['status']]}")
    output.line(status, (f"{item['test_id']}  " if item["test_id"] else "", "cyan"), item["title"])
    if job["kind"] == "suggest" and item["status"] == "ready":
        output.say((item["request"], "italic"), indent=_INDENT)
    output.say(item["detail"], indent=_INDENT)
    if item["suggestion"]:
        edited = item["test_id"] if job["kind"] == "edit" else None
        arguments = ["edit", edited] if edited else ["new", job["project"]]
        arguments += ["--request", item["suggestion"]]
        if item["suggestion_criteria"]:
            arguments += ["--criteria", item["suggestion_criteria"]]
        output.say(("This rewording has been proved. To keep it:", "dim"), indent=_INDENT)
        output.line(" " * _INDENT, (output.command("task", *arguments), "cyan"))
    output.line()


def _sum_up(job: Job) -> None:
    counts = Counter(item["status"] for item in job["items"])
    if not counts:
        output.line("No test needs a recheck.")
        return
    output.line(", ".join(f"{n} {status}" for status, n in counts.items()), ".")
    if kept := [i["test_id"] for i in job["items"] if i["status"] == "ready" and i["test_id"]]:
        output.hint("Review one", "task", "show", str(kept[0]))
