"""The workspace on this machine: the launcher starts a supervisor, which keeps the rest running."""
