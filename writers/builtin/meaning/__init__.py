"""From parses to a typed plan, with every name resolved against the data."""
