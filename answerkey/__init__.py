"""The Python client for Answerkey."""
