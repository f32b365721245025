"""Attempts made by rule from the reference's run: mutants must fail, and variants must pass."""
