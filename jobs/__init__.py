"""The use cases, and the background jobs that carry them out."""
