"""Claude as a writer: it explores the data, submits a test, and gets a second opinion on it."""

from writers.claude.writing import ClaudeWriter

__all__ = ["ClaudeWriter"]
