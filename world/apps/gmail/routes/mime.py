"""Emails as Gmail's API takes and shows them: MIME, in base64."""

import base64
from datetime import datetime
from email import errors, message_from_bytes, policy
from email.message import Message
from email.utils import format_datetime, getaddresses

from world.apps.gmail.labels import label_ids
from world.apps.gmail.quoting import rfc822_id, whole_text
from world.apps.gmail.tables import MESSAGES
from world.rest.http import malformed, not_served
from world.rest.visit import Visit
from world.values import Record

ME = "/gmail/v1/users/{version}"
FORMATS = ("full", "metadata", "minimal", "raw")

# The standard library's parser meets broken headers with all of these.
_UNREADABLE = (ValueError, LookupError, AttributeError, TypeError, RecursionError)


def read(raw: str) -> Record:
    """The arguments of `send_message`."""
    try:
        mail = message_from_bytes(base64.urlsafe_b64decode(raw + "=="), policy=policy.default)
        part, attached = mail.get_body(("plain", "html")), any(mail.iter_attachments())
        values: Record = {
            name: [address for _, address in getaddresses(mail.get_all(name, [])) if address]
            for name in ("to", "cc", "bcc")
        }
        body = _text(part) if part else ""
        values |= {
            "subject": str(mail["subject"] or ""),
            "body": body.replace("\r\n", "\n").strip(),
        }
        values["replies_to"] = str(mail["in-reply-to"] or "").strip()
    except (*_UNREADABLE, errors.MessageError):
        raise malformed("raw is not an RFC 2822 message in base64url.") from None
    if attached:
        raise not_served("sending attachments", "Put the text in the body.")
    return {name: value for name, value in values.items() if value}


def brief(visit: Visit, message: Record) -> Record:
    ids = {"id": message["id"], "threadId": message["thread_id"] or message["id"]}
    return ids | {"labelIds": label_ids(visit.copy, message)}


def snippet(message: Record) -> str:
    return " ".join(whole_text(message).split())[:200]


def shown(visit: Visit, message: Record, form: str) -> Record:
    text, headers = whole_text(message).encode(), _headers(visit, message)
    sent = datetime.fromisoformat(message["created_at"] or visit.copy.now)
    about = {"internalDate": str(int(sent.timestamp()) * 1000), "sizeEstimate": len(text)}
    whole = brief(visit, message) | about | {"snippet": snippet(message)}
    wanted = {name.lower() for name in visit.params.texts("metadataHeaders")}
    if form == "raw":
        lines = "".join(f"{name}: {' '.join(value.split())}\r\n" for name, value in headers.items())
        return whole | {"raw": _encoded(f"{lines}\r\n".encode() + text)}
    kept = [n for n in headers if form == "full" or not wanted or n.lower() in wanted]
    payload: Record = {
        "mimeType": "text/plain",
        "filename": "",
        "headers": [{"name": name, "value": headers[name]} for name in kept],
        "body": {"size": len(text), "data": _encoded(text)} if form == "full" else None,
        "parts": None,
    }
    if form == "full" and message["attachments"]:
        empty = {"mimeType": "application/octet-stream", "headers": [], "body": {"size": 0}}
        parts: list[Record] = [payload | {"headers": []}]
        parts += [empty | {"filename": name} for name in message["attachments"]]
        payload |= {"mimeType": "multipart/mixed", "body": {"size": 0}, "parts": parts}
    return whole | {"payload": None if form == "minimal" else payload}


def _text(part: Message) -> str:
    """A message written by hand often holds UTF-8 without saying so."""
    content = part.get_payload(decode=True)
    charset = part.get_content_charset() or "utf-8"
    return content.decode(charset) if isinstance(content, bytes) else ""


def _headers(visit: Visit, message: Record) -> dict[str, str]:
    name, sender, created = message["sender_name"], message["sender"], message["created_at"]
    original = visit.copy.last_seen(MESSAGES.name, message["replies_to"] or "")
    quoted = '"{}"'.format(name.replace('"', "'")) if name and "," in name else name
    headers = {
        "From": f"{quoted} <{sender}>" if name and sender else sender,
        **{field.capitalize(): ", ".join(message[field]) for field in ("to", "cc", "bcc")},
        "Subject": message["subject"],
        "Date": created and format_datetime(datetime.fromisoformat(created)),
        "Message-ID": rfc822_id(message),
        "In-Reply-To": original and rfc822_id(original),
        "Content-Type": 'text/plain; charset="UTF-8"',
    }
    return {header: value for header, value in headers.items() if value}


def _encoded(content: bytes) -> str:
    return base64.urlsafe_b64encode(content).decode()
