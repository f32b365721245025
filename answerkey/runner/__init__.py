"""Runs an agent through a batch. The server grades; this only starts, stops and reports."""
