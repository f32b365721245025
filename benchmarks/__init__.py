"""Measurements, each beside its baseline in the same run. Run `python -m benchmarks.NAME`."""
