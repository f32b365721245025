"""The Model Context Protocol, without sessions, in both eras: with a handshake, and without."""

from importlib.metadata import version

from jobs.hubs.outside import ServerDown
from jobs.packing import pack
from jobs.runs.calling import LiveRun
from world.calls import Call
from world.refusal import Refusal
from world.tool import Tool, Verb
from world.values import Json, Record

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSIONS = ("2026-07-28",)

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
UNAVAILABLE = -32603
UNSUPPORTED_VERSION = -32022

_META = "io.modelcontextprotocol/"
_SERVER = {"name": "answerkey", "version": version("answerkey")}
_CAPABILITIES = {"tools": {"listChanged": False}}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}


class _Error(Exception):
    def __init__(self, number: int, message: str, data: Record, status: int = 200) -> None:
        self.error = {"code": number, "message": message, "data": data}
        self.data = data
        self.status = status

    def as_logged(self) -> Record:
        told = {"code": None, "message": self.error["message"], **self.data}
        return {"error": told, "rpc_code": self.error["code"]}


def respond(live: LiveRun, message: Json) -> tuple[Json, int]:
    """The reply and its HTTP status. A notification gets none, and a list gets a list."""
    if not isinstance(message, list) or not message:
        return _respond_to_one(live, message)
    replies = [reply for each in message if (reply := _respond_to_one(live, each)[0])]
    return (replies, 200) if replies else (None, 202)


def unreadable(refusal: Refusal) -> Record:
    error = _Error(PARSE_ERROR, refusal.message, refusal.as_json())
    return {"jsonrpc": "2.0", "id": None, "error": error.error}


def _respond_to_one(live: LiveRun, message: Json) -> tuple[Record | None, int]:
    message = message if isinstance(message, dict) else {}
    method, id = message.get("method"), message.get("id")
    if method != "tools/call" or id is None:
        live.confirm()
    if (method and id is None) or message.keys() & {"result", "error"}:
        return None, 202
    params = message.get("params")
    try:
        result, error = _result(live, method, params), None
    except ServerDown as down:
        error = _Error(UNAVAILABLE, down.message, down.as_json())
    except _Error as refused:
        error = refused
    if method != "tools/call" or not isinstance(params, dict | None):
        said = error.as_logged() if error else result
        live.witness(Call(f"mcp {method}", params or {}, said, failed=bool(error)))
    if error:
        live.confirm()
        return {"jsonrpc": "2.0", "id": id, "error": error.error}, error.status
    return {"jsonrpc": "2.0", "id": id, "result": result}, 200


def _result(live: LiveRun, method: Json, params: Json) -> Record:
    if not isinstance(method, str) or not isinstance(params, dict | None):
        fix = "Send an object with jsonrpc, id, method and, as an object, params."
        raise _Error(
            INVALID_REQUEST, "That is not a JSON-RPC request.", _typed("invalid_request", fix), 400
        )
    params = params or {}
    stateless = _is_stateless(params) or method == "server/discover"
    result = _answer(live, method, params, stateless)
    if not stateless:
        return result
    cached = _UNCACHED if method in ("tools/list", "server/discover") else {}
    meta = {**result.get("_meta", {}), f"{_META}serverInfo": live.front.server or _SERVER}
    return {**result, **cached, "resultType": "complete", "_meta": meta}


def _answer(live: LiveRun, method: str, params: Record, stateless: bool) -> Record:
    match method:
        case "tools/call":
            return _call(live, params)
        case "tools/list":
            tools = [_listed(tool) for tool in live.log.tools.values()]
            own = {"tools": tools, "_meta": {"answerkey/listKey": live.list_key}}
            return live.front.listing(own)
        case "initialize":
            asked = params.get("protocolVersion")
            agreed = asked if asked in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1]
            told = _introduction(live)
            return {"protocolVersion": agreed, "serverInfo": live.front.server or _SERVER, **told}
        case "server/discover":
            return {"supportedVersions": STATELESS_VERSIONS, **_introduction(live)}
        case "ping":
            return {}
    data = _typed("unknown_method", "Use tools/list and tools/call.")
    raise _Error(
        METHOD_NOT_FOUND, f"There is no method {method!r}.", data, 404 if stateless else 200
    )


def _is_stateless(params: Record) -> bool:
    meta = params.get("_meta")
    asked = meta.get(f"{_META}protocolVersion") if isinstance(meta, dict) else None
    if asked is not None and asked not in STATELESS_VERSIONS:
        data = {"supported": STATELESS_VERSIONS, "requested": asked}
        raise _Error(UNSUPPORTED_VERSION, "That protocol version is not served.", data, 400)
    return asked is not None


def _call(live: LiveRun, params: Record) -> Record:
    name, arguments = str(params.get("name", "")), params.get("arguments")
    call = live.call(name, {} if arguments is None else arguments)
    if number := live.front.error_number(call):
        refusal = call.result["error"]
        raise _Error(number, refusal["message"], refusal)
    content = [{"type": "text", "text": pack(call.result)}]
    return {"content": content, "structuredContent": call.result, "isError": call.failed}


def _listed(tool: Tool) -> Record:
    hints = {
        "readOnlyHint": not tool.verb.writes,
        "destructiveHint": tool.verb in (Verb.UPDATE, Verb.DELETE),
    }
    return {
        "name": tool.name,
        "description": tool.description,
        "inputSchema": tool.schema,
        "annotations": hints,
    }


def _introduction(live: LiveRun) -> Record:
    data = live.log.copy.snapshot
    acting = f" You act for {data.me}." if data.me else ""
    instructions = live.front.introduce(f"The time now is {data.now}.{acting}")
    return {"capabilities": _CAPABILITIES, "instructions": instructions}


def _typed(code: str, fix: str) -> Record:
    return {"code": code, "fix": fix}
