"""A project's data: adding files, and looking through it."""
