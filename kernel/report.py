"""What a loop shows while it goes, and what it leaves when it ends."""

from dataclasses import asdict, dataclass
from typing import Any

from kernel.policy import Kind
from kernel.terminals import StopReason, Terminal
from kernel.transcript import Event


@dataclass(frozen=True)
class Permission:
    number: int
    kind: Kind | None
    """None for what no rule can name."""
    subject: str
    """The command, paths, address or tool: what is judged."""
    title: str
    """The agent's own words for it, which are only shown."""
    input: str
    allowed: bool | None = None
    """None while it waits."""
    rule: str | None = None


@dataclass(frozen=True, kw_only=True)
class Progress:
    events: tuple[Event, ...] = ()
    dropped: int = 0
    permissions: tuple[Permission, ...] = ()

    @property
    def waiting(self) -> tuple[Permission, ...]:
        return tuple(each for each in self.permissions if each.allowed is None)


@dataclass(frozen=True, kw_only=True)
class Report(Progress):
    terminal: Terminal
    reason: str
    stop_reason: StopReason | None = None
    """Of the last turn that ended, if one did."""
    prompts: int = 0
    completed: bool = False
    """The agent handed in its result."""
    broken: tuple[str, ...] = ()
    """The invariants that did not hold."""


@dataclass(frozen=True)
class Outcome:
    report: Report
    answer: str | None = None
    """The result that was handed in, or else the agent's last message."""
    usage: dict[str, float] | None = None
    timed_out: bool = False
    output: str = ""
    """The tail of what the agent printed outside the protocol."""

    def ending(self) -> dict[str, Any]:
        """The JSON that finishes its run."""
        void = self.report.reason if self.report.terminal.voids else None
        given = asdict(self)
        return {"loop": given.pop("report"), "void": void, **given}
