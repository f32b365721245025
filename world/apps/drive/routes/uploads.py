"""A file's text, as a client uploads it: alone, or after its metadata."""

import json
from email import message_from_bytes

from world.rest.given import Given
from world.rest.http import malformed, not_served
from world.rest.visit import Visit
from world.values import Record

_MOST_BRACKETS = 40


def unpack(visit: Visit) -> Record:
    """The text as a tool's argument. The metadata becomes the visit's body."""
    request = visit.request
    if not request.path.startswith("/upload/"):
        return {}
    if visit.params.choice("uploadType", "media", "multipart") == "media":
        return {"text": _text(request.upload)}
    try:
        head = f"Content-Type: {request.content_type}\r\n\r\n".encode()
        _, *parts = message_from_bytes(head + request.upload).walk()
        metadata, content = (part.get_payload(decode=True) for part in parts)
        described = json.loads(_text(metadata))
        plain = json.dumps(described, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        raise malformed("An upload has two parts: its metadata as JSON, then its text.") from None
    if plain.count(b"[") + plain.count(b"{") > _MOST_BRACKETS:
        raise malformed("The metadata is nested too deep.")
    visit.body = Given(described)
    return {"text": _text(content)}


def _text(content: object) -> str:
    try:
        if isinstance(content, bytes) and b"\0" not in content:
            return content.decode()
    except UnicodeDecodeError:
        pass
    raise not_served("files that are not UTF-8 text", "Upload text.")
