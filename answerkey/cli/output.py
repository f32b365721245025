"""Everything that the CLI prints goes through here, so that users' text stays text."""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import click
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

Piece = str | tuple[str, str]
"""Text, or text and its style."""

_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def console(stderr: bool = False) -> Console:
    """One for each stream, so that lines and live progress take turns."""
    return _console(stderr)


@cache
def _console(stderr: bool) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def text(*pieces: Piece) -> Text:
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return Text.assemble(*((safe(words), style) for words, style in styled))


def safe(words: str) -> str:
    """Control characters are shown, not obeyed."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], words.replace("\r\n", "\n"))


def say(*pieces: Piece, indent: int = 0) -> None:
    """Wrapped on a terminal; whole lines in a pipe."""
    show(Padding(text(*pieces), (0, 0, 0, indent), expand=False))


def line(*pieces: Piece) -> None:
    """Never wrapped, so that it can be copied."""
    console().print(text(*pieces), soft_wrap=True)


def note(*pieces: Piece) -> None:
    console(stderr=True).print(text(*pieces), soft_wrap=True)


def heading(words: str) -> None:
    line()
    line((words, "bold"))


def show(shown: RenderableType) -> None:
    if console().is_terminal:
        console().print(shown)
        return
    wide = console().options.update(width=2**16)
    for segments in console().render_lines(shown, wide, pad=False):
        click.echo("".join(segment.text for segment in segments).rstrip())


def table(headers: Sequence[str], rows: Iterable[Sequence[Piece]], wrapped: str = "") -> None:
    """Only the `wrapped` column gives way on a narrow terminal, so ids can always be copied."""
    shown = Table(box=None, pad_edge=False, header_style="dim")
    for header in headers:
        shown.add_column(text(header), no_wrap=header != wrapped, overflow="fold")
    for row in rows:
        shown.add_row(*map(text, row))
    show(shown)


def dump(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def dump_list(items: Iterable[object]) -> None:
    dump({"items": list(items), "next": None})


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def command(*arguments: str) -> str:
    """A command of ours, ready to paste into a shell."""
    return " ".join(map(_quoted, [*_program(), *arguments]))


def hint(words: str, *arguments: str) -> None:
    line((f"{words}: ", "dim"), (command(*arguments), "cyan"))


def _program() -> list[str]:
    called = os.environ.get("ANSWERKEY_PROGRAM") or sys.argv[0]
    if Path(called).name == "__main__.py":
        return [sys.executable, "-m", "answerkey"]
    return ["answerkey" if shutil.which("answerkey") == called else called]


def _quoted(argument: str) -> str:
    if argument.isprintable():
        neater = "'" in argument and not set(argument) & set('"$`\\!')
        return f'"{argument}"' if neater else shlex.quote(argument)
    plain = range(32, 127)
    held = argument.encode(errors="surrogateescape")
    spelt = (chr(b) if b in plain and b not in b"\\'" else f"\\{b:03o}" for b in held)
    return f"$'{''.join(spelt)}'"
