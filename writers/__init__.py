"""From a request to test code."""
