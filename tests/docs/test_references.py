"""The generated pages say what the code says."""

import pytest

from scripts import references


@pytest.mark.parametrize("name", references.MAKERS)
def test_a_generated_page_has_not_drifted(name):
    is_current = (references.DOCS / name).read_text(encoding="utf-8") == references.page(name)
    assert is_current, f"docs/{name} is out of date. Run: {references.COMMAND}"
