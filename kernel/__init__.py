"""Drives an agent that speaks the Agent Client Protocol to one typed terminal."""
