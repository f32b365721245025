"""JSON Schemas as a few words of Markdown."""

import json
from collections.abc import Iterable, Iterator

from world.values import Record, listed

_NOUNS = {"string": "text", "boolean": "true or false", "object": "object", "null": "null"}


def table(header: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    yield f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|"
    for row in rows:
        cells = (" ".join(cell.split()).replace("|", "\\|") for cell in row)
        yield f"| {' | '.join(cells)} |"


def fields(schema: Record) -> Iterator[tuple[str, Record]]:
    """Each with its name as code, and a ? if it may be left out."""
    for name, field in schema.get("properties", {}).items():
        yield f"`{name}{'' if name in schema.get('required', ()) else '?'}`", field


def shape_named(reference: str) -> str:
    return reference.rpartition("/")[2].removesuffix("-Input").removesuffix("-Output")


def spelt(schema: Record, defined: Record) -> str:
    """`defined` holds what a `$ref` may name. Objects there are linked to, not spelt out."""
    if reference := schema.get("$ref"):
        found, name = defined[reference.rpartition("/")[2]], shape_named(reference)
        return f"[{name}](#{name.lower()})" if "properties" in found else spelt(found, defined)
    if "anyOf" in schema:
        return " or ".join(spelt(way, defined) for way in schema["anyOf"])
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return listed((f"`{value}`" for value in values if value != ""), "or")
    limits = _limits(schema)
    return _noun(schema, defined) + (f" ({limits})" if limits else "")


def default_of(schema: Record) -> str:
    default = schema.get("default")
    return f"Default `{json.dumps(default)}`." if default else ""


def _noun(schema: Record, defined: Record) -> str:
    if "prefixItems" in schema:
        return f"list of {spelt(schema['prefixItems'][0], defined)}"
    if "items" in schema:
        each = spelt(schema["items"], defined)
        return f"list of ({each})" if "anyOf" in schema["items"] else f"list of {each}"
    if isinstance(values := schema.get("additionalProperties"), dict):
        return f"map to {spelt(values, defined)}"
    if schema.get("format") == "binary":
        return "file"
    return str(_NOUNS.get(schema.get("type", ""), schema.get("type", "any JSON")))


def _limits(schema: Record) -> str:
    keywords = ("maximum", "maxLength", "maxItems", "maxProperties")
    most = next((schema[keyword] for keyword in keywords if keyword in schema), None)
    if most is None or "prefixItems" in schema:
        return ""
    return f"{schema['minimum']:,} to {most:,}" if "minimum" in schema else f"at most {most:,}"
