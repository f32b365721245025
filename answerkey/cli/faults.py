"""`answerkey task fault`: the trouble that a test injects."""

from typing import Any

import click

from answerkey.cli.connecting import connect, json_option
from answerkey.cli.following import conclude
from answerkey.shapes import Fault

_TOLD = {
    "rate_limit": "Call {nth} to {app} is rate-limited for {wait} s.",
    "server_error": "Call {nth} to {app} meets a server error.",
    "timeout": "Write {nth} to {app} goes through, but times out.",
    "short_pages": "Pages from {app} hold at most {page_size}.",
}


def told(fault: Fault) -> str:
    return _TOLD.get(fault["kind"], "{kind} in {app}.").format_map(fault)


@click.group()
def fault() -> None:
    """Add or remove a test's faults; the reference must still pass."""


@fault.command()
@click.argument("test")
@click.argument("kind", type=click.Choice(list(_TOLD)))
@click.argument("app")
@click.option(
    "--nth", default=1, help="Which call to the app it strikes; for timeout, which write."
)
@click.option("--wait", default=1, help="The seconds that a rate limit asks for.")
@click.option("--page-size", default=3, help="The most records on a short page.")
@json_option
def add(test: str, as_json: bool, **new: Any) -> None:
    """Inject a fault into APP, on every run of TEST."""
    client = connect(working=True)
    project = client.test(test)["project"]
    faults: list[Any] = [*client.review(project, test)["faults"], new]
    conclude(client, client.edit_test(project, test, faults=faults), as_json)


@fault.command()
@click.argument("test")
@click.argument("number", type=int, required=False)
@json_option
def rm(test: str, number: int | None, as_json: bool) -> None:
    """Remove the fault that `task show` gives this NUMBER, or all of them."""
    client = connect(working=True)
    project = client.test(test)["project"]
    faults = client.review(project, test)["faults"]
    kept = [each for place, each in enumerate(faults, 1) if number not in (None, place)]
    if kept == faults:
        which = "faults" if number is None else f"fault {number}"
        raise click.UsageError(f"{test} has no {which}. `task show` lists a test's faults.")
    conclude(client, client.edit_test(project, test, faults=kept), as_json)
