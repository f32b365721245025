"""What commands share: their client, and common options."""

import click

from answerkey.client import Client
from answerkey.local.reaching import project_named, reach

__all__ = ["connect", "env_option", "is_temporary", "json_option", "project_named"]

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
env_option = click.option("--env", "project", metavar="PROJECT", required=True, help="The project.")


def connect(working: bool = False) -> Client:
    """`working` says that the command waits for workers."""
    context = click.get_current_context()
    client, context.meta["temporary"] = context.with_resource(reach(working))
    return client


def is_temporary() -> bool:
    """Whether the server will stop when this command ends."""
    return bool(click.get_current_context().meta["temporary"])
