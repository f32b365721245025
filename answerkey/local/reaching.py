"""The way to a server, started here if need be, and to a project by its id or its name."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from answerkey.client import Client
from answerkey.client.finding import find
from answerkey.errors import InvalidInput, NotFound
from answerkey.local import launcher
from answerkey.shapes import Project


@contextmanager
def reach(working: bool) -> Iterator[tuple[Client, bool]]:
    """A client, and whether its server was started for it: with workers, if `working`."""
    with ExitStack() as stack:
        found, workers = find(), launcher.WORKERS if working else 0
        address = found or stack.enter_context(launcher.launched(workers=workers)).address
        yield stack.enter_context(Client(address.url, address.key)), found is None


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
