"""Rules on what an agent may be permitted. The first that matches decides."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    TypeAdapter,
    ValidationError,
)

from kernel import scopes


class Kind(StrEnum):
    READ = "read"
    WRITE = "write"
    EXECUTE = "execute"
    NETWORK = "network"
    APP = "app"


class Unruled(StrEnum):
    """The rule ids of the decisions that no rule of a policy made."""

    UNMATCHED = "unmatched"
    HUMAN = "human"
    UNANSWERED = "unanswered"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Action:
    kind: Kind | None
    subjects: tuple[str, ...] = ()
    """The paths, command, address or tool that it names."""


class Rule(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    id: Annotated[str, Field(min_length=1, max_length=100)]
    kind: Kind
    allow: StrictBool
    scope: Annotated[str, Field(min_length=1)] | None = None

    def matches(self, action: Action, folder: Path) -> bool:
        """Doubt never allows: a rule that denies takes any part of an action, or a vague one."""
        if action.kind is not self.kind or self.scope is None:
            return action.kind is self.kind
        found = [self._takes(self.scope, each, folder) for each in action.subjects] or [None]
        return all(found) if self.allow else any(each is not False for each in found)

    def _takes(self, scope: str, subject: str, folder: Path) -> bool | None:
        match self.kind:
            case Kind.EXECUTE:
                return (scopes.is_command if self.allow else scopes.mentions_command)(
                    scope, subject
                )
            case Kind.NETWORK:
                return scopes.holds_address(scope, subject)
            case Kind.APP:
                return scopes.holds_tool(scope, subject)
        return scopes.holds_path(scope, subject, folder)


def _distinct(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    taken: set[str] = set(Unruled)
    for rule in rules:
        if rule.id in taken:
            raise ValueError(f"The id {rule.id!r} is reserved or used twice. Choose another")
        taken.add(rule.id)
    return rules


Policy = Annotated[tuple[Rule, ...], AfterValidator(_distinct)]


class BadPolicy(Exception):
    pass


def read(file: Path) -> Policy:
    try:
        return TypeAdapter(Policy).validate_json(file.read_bytes())
    except OSError as error:
        raise BadPolicy(f"{file}: {error.strerror}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f", rule {p + 1}" if isinstance(p, int) else f", {p}" for p in fault["loc"])
        raise BadPolicy(
            f"{file}{where}: {fault['msg'].removeprefix('Value error, ')}. A policy is a JSON list "
            'of rules such as {"id": "apps", "kind": "app", "allow": true}.'
        ) from None


def decide(policy: Sequence[Rule], action: Action, folder: Path) -> tuple[bool, str]:
    """Whether it is allowed, and the id of the rule that says so."""
    rule = next((each for each in policy if each.matches(action, folder)), None)
    return (rule.allow, rule.id) if rule else (False, Unruled.UNMATCHED.value)
