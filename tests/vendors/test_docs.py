"""The docs list the routes that the code has. Run this module to rewrite that table."""

from pathlib import Path

from world.catalog import shipped
from world.rest import plain
from world.rest.exchange import vendor_of

DOCS = Path(__file__).resolve().parents[2] / "docs" / "vendor-apis.md"
MARK = "<!-- The rest is generated: python -m tests.vendors.test_docs -->\n"


def tables():
    vendors = {app.title: vendor_of(name) for name, app in shipped().items()}
    vendors = {title: vendor for title, vendor in vendors.items() if vendor.routes}
    lines = []
    for title, vendor in (vendors | {"A custom app": plain.VENDOR}).items():
        lines += ["", f"### {title}: routes", "| Method | Path | Tools |", "|---|---|---|"]
        for route in vendor.routes:
            path = route.path.replace("/users/{version}", "/users/me")
            tools = ", ".join(f"`{tool}`" for tool in route.tools)
            lines.append(f"| {', '.join(route.methods)} | `{path}` | {tools} |")
    return "\n".join(lines) + "\n"


def test_the_docs_list_the_routes_that_are_served():
    assert DOCS.read_text().partition(MARK)[2] == tables()


if __name__ == "__main__":
    DOCS.write_text(DOCS.read_text().partition(MARK)[0] + MARK + tables())
