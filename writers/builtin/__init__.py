"""The built-in writer: a grammar, a typed plan and a renderer. It needs no model."""

from writers.builtin.writer import BuiltinWriter

__all__ = ["BuiltinWriter"]
