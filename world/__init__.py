"""The apps: their records, copies and tools, and the reading of users' files."""
