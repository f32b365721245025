"""Counts one item's turns and tokens, and stops it at its caps."""

from collections.abc import Mapping
from functools import cached_property

from world.values import Record, counted
from writers.claude.settings import Settings
from writers.writer import CannotWrite, Usage

LONGEST_REPLY = 32_000  # tokens, thinking included


class Meter:
    """Every conversation of an item asks through the same one."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.turns = 0
        self.usage: Usage | None = None

    @cached_property
    def settings(self) -> Settings:
        """Read at the first turn, where a bad one fails the item with its fix."""
        return Settings.read(self.environment)

    @property
    def turns_left(self) -> int:
        return self.settings.turns - self.turns

    def ask(self, request: Record) -> Record:
        from writers.claude import provider

        used = self.usage or Usage()
        tokens_left = self.settings.tokens - used.input_tokens - used.output_tokens
        if self.turns_left <= 0:
            raise _capped(self.settings.turns, "turn")
        if tokens_left <= 0:
            raise _capped(self.settings.tokens, "token")
        self.turns += 1
        request = {**request, "max_tokens": min(LONGEST_REPLY, tokens_left)}
        return provider.ask(self.settings, request, self._spend)

    def _spend(self, usage: Usage) -> None:
        self.usage = usage + (self.usage or Usage())


def _capped(cap: int, noun: str) -> CannotWrite:
    return CannotWrite(
        f"Claude reached the cap of {counted(cap, noun)} for one item. "
        f"Narrow the request, or raise ANSWERKEY_MODEL_{noun.upper()}S."
    )
