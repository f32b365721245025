"""`answerkey demo`: the product at work, with no key and no data of one's own."""

import click

from answerkey.cli import following, output
from answerkey.cli.connecting import connect, json_option
from answerkey.local import rooms


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """Write the demo company's three example requests."""
    client = connect(working=True)
    rooms.expose()
    from scenarios.demo import NAME, REQUESTS

    named = (each for each in client.projects() if each["name"] == NAME)
    project = next(named, None) or client.create_project(NAME, "demo")
    job = following.follow(client, client.write_tests(project, REQUESTS), as_json)
    if as_json:
        output.dump(job)
