"""Writes the generated pages."""

from scripts.references import DOCS, MAKERS, page

for name in MAKERS:
    (DOCS / name).write_text(page(name), encoding="utf-8")
