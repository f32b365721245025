"""The parts of the docs that are made from the code. Above its mark, a page is written by hand."""

from pathlib import Path

from scripts.references import api, cli, tools, vendors

COMMAND = ".venv/bin/python -m scripts.references"
MARK = f"<!-- The rest is generated: {COMMAND} -->"
MAKERS = {
    "api.md": api.lines,
    "cli.md": cli.lines,
    "tools.md": tools.lines,
    "vendor-apis.md": vendors.lines,
}
DOCS = Path(__file__).resolve().parents[2] / "docs"


def page(name: str) -> str:
    head = (DOCS / name).read_text(encoding="utf-8").partition(MARK)[0]
    return head + "\n".join([MARK, *MAKERS[name]()]) + "\n"
