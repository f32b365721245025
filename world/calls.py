"""The call log: every call that an agent made, from which its copy of the apps follows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rapidfuzz.process import extractOne

from world.catalog import tools_of
from world.changes import Write
from world.copy import Copy
from world.faults import Fault, FaultKind
from world.refusal import Refusal
from world.snapshot import Snapshot
from world.tool import Tool
from world.values import Json, Record


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Json
    result: Record
    """What the agent got: `{"error": {"code", "message", "fix"}}` when the call failed."""
    failed: bool = False
    fault: FaultKind | None = None
    writes: tuple[Write, ...] = ()
    served: dict[str, list[str]] = field(default_factory=dict)
    """The ids of the records shown, by table. An empty list is a look that found nothing."""

    @property
    def refused(self) -> bool:
        """The app said no, and not because of an injected fault."""
        return self.failed and not self.fault

    @property
    def own_writes(self) -> list[Write]:
        return [write for write in self.writes if not write.derived]


class CallLog:
    def __init__(
        self, snapshot: Snapshot, apps: Iterable[str], faults: Iterable[Fault] = ()
    ) -> None:
        self.copy = Copy(snapshot)
        self.tools = tools_of(snapshot, apps)
        self.faults = tuple(faults)
        self.calls: list[Call] = []
        self._calls_to: Counter[str] = Counter()
        self._writes_to: Counter[str] = Counter()

    def call(self, name: str, arguments: Json) -> Call:
        call = self.attempt(name, arguments)
        self.append(call)
        return call

    def attempt(self, name: str, arguments: Json) -> Call:
        """What the next call would do. Nothing changes until it is appended."""
        tool = self.tools.get(name)
        if tool is None:
            return Call(name, arguments, {"error": self._unknown(name).as_json()}, failed=True)
        faults = [fault for fault in self.faults if fault.app == tool.app]
        for fault in faults:
            stops = fault.kind in (FaultKind.RATE_LIMIT, FaultKind.SERVER_ERROR)
            if stops and fault.nth == self._calls_to[tool.app] + 1:
                return Call(name, arguments, {"error": fault.error()}, True, fault.kind)
        sizes = [fault.page_size for fault in faults if fault.kind is FaultKind.SHORT_PAGES]
        call = self._run(tool, arguments, min(sizes, default=None))
        for fault in faults:
            due = fault.kind is FaultKind.TIMEOUT and fault.nth == self._writes_to[tool.app] + 1
            if due and call.writes:
                lost = {"error": fault.error()}
                return replace(call, result=lost, failed=True, fault=fault.kind, served={})
        return call

    def append(self, call: Call) -> None:
        self.calls.append(call)
        for write in call.writes:
            self.copy.apply(write)
        if tool := self.tools.get(call.tool):
            self._calls_to[tool.app] += 1
            self._writes_to[tool.app] += bool(call.writes)

    def _run(self, tool: Tool, arguments: Json, page_limit: int | None) -> Call:
        self.copy.served, self.copy.page_limit = {}, page_limit
        try:
            with self.copy.trial() as writes:
                result = tool.run(self.copy, arguments)
        except Refusal as refusal:
            return Call(tool.name, arguments, {"error": refusal.as_json()}, failed=True)
        return Call(tool.name, arguments, result, writes=tuple(writes), served=self.copy.served)

    def _unknown(self, name: str) -> Refusal:
        near = extractOne(name, list(self.tools), score_cutoff=75)
        fix = f"Did you mean {near[0]}?" if near else "List the tools to see which there are."
        return Refusal("unknown_tool", f"There is no tool {name!r}.", fix)
