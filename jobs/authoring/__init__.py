"""Writing tests, and keeping a suite right as its wording and data change."""
