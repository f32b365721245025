"""What commands share: the way to a server, and to a project by its id or name."""

import click

from answerkey.client import Client
from answerkey.client.finding import find
from answerkey.errors import InvalidInput, NotFound
from answerkey.local import launcher
from answerkey.shapes import Project

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


def connect(working: bool = False) -> Client:
    """With no server named or running, start one for this command; with workers if `working`."""
    context = click.get_current_context()
    address = find()
    if address is None:
        workers = launcher.WORKERS if working else 0
        address = context.with_resource(launcher.launched(workers=workers)).address
        context.meta["temporary"] = True
    return context.with_resource(Client(address.url, address.key))


def is_temporary() -> bool:
    """Whether the server will stop when this command ends."""
    return "temporary" in click.get_current_context().meta


def project_named(client: Client, name: str) -> Project:
    projects = list(client.projects())
    fitting = (
        [each for each in projects if each["id"] == name]
        or [each for each in projects if each["name"] == name]
        or [each for each in projects if each["name"].casefold() == name.casefold()]
    )
    if not fitting:
        fix = "`answerkey env ls` lists the projects."
        raise NotFound("not_found", f"There is no project {name!r} here.", fix)
    if len(fitting) > 1:
        fix = f"Use an id: {', '.join(each['id'] for each in fitting)}."
        raise InvalidInput("ambiguous", f"{len(fitting)} projects are named {name!r}.", fix)
    return fitting[0]
