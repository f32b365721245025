"""Testing a hub or an outside MCP server: releases, probes, arms and the loop log."""
