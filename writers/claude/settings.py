"""What the operator sets for Claude, and the defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from writers.writer import CannotWrite

MODEL = "claude-opus-5-6"  # a wrong test costs more than the tokens that a smaller model saves
TURNS = 80  # a test, three repairs and their second opinions, with room to spare
TOKENS = 600_000
SECONDS = 600  # time to stream the longest reply that is allowed

_SHORTEST_SECRET = 8  # a local server takes any key, and hiding "x" would mangle every reply


@dataclass(frozen=True)
class Settings:
    api_key: str = field(repr=False)
    base_url: str | None = field(repr=False)
    model: str
    turns: int
    """For one item, as `tokens` is."""
    tokens: int
    seconds: int
    """For one reply."""

    @classmethod
    def read(cls, environment: Mapping[str, str]) -> "Settings":
        key = environment.get("ANTHROPIC_API_KEY", "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise CannotWrite("ANTHROPIC_API_KEY does not hold a key. Set it, and restart.")
        return cls(
            api_key=key,
            base_url=environment.get("ANTHROPIC_BASE_URL") or None,
            model=environment.get("ANSWERKEY_MODEL") or MODEL,
            turns=_positive(environment, "ANSWERKEY_MODEL_TURNS", TURNS),
            tokens=_positive(environment, "ANSWERKEY_MODEL_TOKENS", TOKENS),
            seconds=_positive(environment, "ANSWERKEY_MODEL_TIMEOUT", SECONDS),
        )

    def without_key(self, text: str) -> str:
        """For everything that the provider sends: a proxy may echo the request's headers."""
        secret = len(self.api_key) >= _SHORTEST_SECRET
        return text.replace(self.api_key, "[the API key]") if secret else text


def _positive(environment: Mapping[str, str], name: str, default: int) -> int:
    given = environment.get(name) or str(default)
    if not (given.isdecimal() and len(given) < 10 and int(given)):
        raise CannotWrite(f"{name} is {given!r}. Set it to a number above 0, such as {default}.")
    return int(given)
