"""From a plan to a draft: its code, and its outcome in plain words."""
