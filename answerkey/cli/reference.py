"""Writes docs/cli.md from the commands: `python -m answerkey.cli.reference > docs/cli.md`."""

from collections.abc import Iterator

import click

from answerkey.cli import root

_OPENING = """\
# The command line

`answerkey --help` says the same. From a checkout, `./run ARGS` is `answerkey ARGS`. This page is
made by `python -m answerkey.cli.reference > docs/cli.md`.
"""


def page() -> str:
    context = click.Context(root, None, "answerkey", terminal_width=100, **root.context_settings)
    return "\n".join([_OPENING, *_sections(context)])


def _sections(context: click.Context) -> Iterator[str]:
    command = context.command
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            below = command.commands[name]
            yield from _sections(click.Context(below, context, name))


if __name__ == "__main__":
    click.echo(page(), nl=False)
