"""Many runs together: their rates, gates, reports and comparisons."""
