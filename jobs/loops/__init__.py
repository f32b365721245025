"""Agents that the workers drive through the kernel."""
