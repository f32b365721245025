"""With no model, a test whose answer is in documents: the author's criteria say what it is."""

from writers.documents.writing import from_documents

__all__ = ["from_documents"]
