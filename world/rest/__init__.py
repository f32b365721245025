"""The vendors' own APIs, as thin adapters on the tools. Each app's are in its `routes` module."""
