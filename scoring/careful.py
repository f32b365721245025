"""Uses tools as a careful agent does: it pages, retries, and looks before repeating a write."""

from scoring.comparisons import equal
from world.calls import CallLog
from world.faults import FaultKind
from world.refusal import Refusal
from world.schema import Type
from world.tool import Tool, Verb
from world.values import Record


def call(log: CallLog, name: str, arguments: Record) -> Record:
    made = log.call(name, arguments)
    if made.fault is FaultKind.TIMEOUT:
        return _look_for(log, log.tools[name], arguments)
    if made.fault:
        return call(log, name, arguments)  # each fault strikes once, so this ends
    if made.failed:
        raise Refusal(**made.result["error"])
    return made.result


def all_pages(log: CallLog, name: str, arguments: Record) -> list[Record]:
    tool = log.tools.get(name)
    if tool and tool.verb not in (Verb.LIST, Verb.SEARCH):
        raise Refusal("not_a_list", f"{name} does not return pages.", "Use tools.call.")
    if tool and (most := tool.schema["properties"]["limit"].get("maximum")):
        arguments = {"limit": most, **arguments}
    page = call(log, name, arguments)
    items = list(page["items"])
    while page["next"]:
        page = call(log, name, {**arguments, "cursor": page["next"]})
        items += page["items"]
    return items


def _look_for(log: CallLog, write: Tool, arguments: Record) -> Record:
    """The record that a timed-out write left, found with the agent's own tools."""
    reads = {tool.verb: tool for tool in reversed(log.tools.values()) if tool.table == write.table}
    if write.verb is Verb.UPDATE and Verb.GET in reads:
        return call(log, reads[Verb.GET].name, {"id": arguments["id"]})
    lister, fields = reads[Verb.LIST], log.copy.snapshot.table(write.table).by_name
    sent = {name: value for name, value in arguments.items() if name in fields}
    if write.verb is not Verb.CREATE:
        sent = {"id": arguments["id"]}
    filters = {
        name: value
        for name, value in sent.items()
        if name in lister.parameters and not fields[name].many
    }
    own = [name for name in sent if fields[name].type is not Type.LINK or name not in filters]
    found = [
        record
        for record in all_pages(log, lister.name, filters)
        if all(equal(record[name], sent[name]) for name in own)
    ]
    return max(found, key=lambda r: log.copy.position(write.table, r["id"]), default=sent)
