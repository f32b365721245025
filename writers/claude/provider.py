"""Gets one reply through the SDK, in bounded time. Importing it takes seconds, so do that late."""

import json
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import cast

import anthropic
import httpx2

from world.values import Record, counted
from writers.claude.settings import Settings
from writers.claude.troubles import Trouble, trouble_of
from writers.writer import CannotWrite, Usage

BACKOFF = (0.5, 1.0, 2.0)
"""The seconds before each retry. The SDK's own retries would obey any retry-after, however long,
and do not cover a stream that breaks."""
MOST_WAITED = 60
MOST_SILENCE = 60  # a live stream pings
_MOST_CONNECTING = 10


def ask(settings: Settings, request: Record, spend: Callable[[Usage], None]) -> Record:
    """The reply, as JSON. `spend` is told of every try's tokens, a broken one's too."""
    waited = 0.0
    for backoff in (*BACKOFF, None):
        try:
            return _reply(settings, request, spend)
        except Exception as error:  # a server that is not the API can break the SDK in any way
            trouble = trouble_of(error, settings)
        if not trouble.passing or backoff is None:
            break
        wait = max(trouble.wait, backoff)
        waited += wait
        if waited > MOST_WAITED:
            break
        time.sleep(wait)
    raise CannotWrite(_told(trouble))  # outside the handler, so that it carries no echoed key


def _told(trouble: Trouble) -> str:
    wait = f" It asked for a wait of {counted(round(trouble.wait), 'second')}."
    return f"{trouble.cause}{wait if trouble.wait >= 1 else ''} {trouble.fix}"


def _reply(settings: Settings, request: Record, spend: Callable[[Usage], None]) -> Record:
    message: Record = {}
    try:
        with _client(settings).messages.stream(model=settings.model, **request) as stream:
            if "json" in stream.response.headers.get("content-type", ""):
                message = dict(json.loads(stream.response.read()))  # a proxy that does not stream
            else:
                for event in stream:
                    if event.type in ("message_start", "message_stop"):
                        message = stream.current_message_snapshot.to_dict(warnings=False)
    finally:
        if usage := message.get("usage"):
            spend(_usage(usage))
    if not message.get("stop_reason"):
        raise EOFError
    content = [_as_sent_back(block) for block in message["content"]]
    reply = {"content": content, "stop_reason": message["stop_reason"]}
    return dict(json.loads(settings.without_key(json.dumps(reply))))


def _as_sent_back(block: Record) -> Record:
    needed = {"text": ("text",), "tool_use": ("id", "name", "input")}.get(block["type"])
    return {name: block[name] for name in ("type", *needed)} if needed else block


def _usage(reported: Record) -> Usage:
    def count(name: str) -> int:
        return int(reported.get(f"{name}_tokens") or 0)

    fresh = count("input") + count("cache_creation_input")
    return Usage(fresh, count("output"), count("cache_read_input"))


@lru_cache(maxsize=1)
def _client(settings: Settings) -> anthropic.Anthropic:
    def limit(response: httpx2.Response) -> None:
        response.stream = _Timed(cast(httpx2.SyncByteStream, response.stream), settings.seconds)

    silence = min(settings.seconds, MOST_SILENCE)
    return anthropic.Anthropic(
        api_key=settings.api_key,
        base_url=settings.base_url,
        max_retries=0,
        timeout=httpx2.Timeout(silence, connect=min(silence, _MOST_CONNECTING)),
        # A redirect would take the key and the records to a host that the operator did not set.
        http_client=anthropic.DefaultHttpxClient(
            follow_redirects=False, event_hooks={"response": [limit]}
        ),
    )


class _Timed(httpx2.SyncByteStream):
    """The SDK swallows pings, so only its bytes show a stream that never ends."""

    def __init__(self, stream: httpx2.SyncByteStream, seconds: float) -> None:
        self.stream = stream
        self.deadline = time.monotonic() + seconds

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self.stream:
            if time.monotonic() > self.deadline:
                raise httpx2.ReadTimeout("The reply took too long.")
            yield chunk

    def close(self) -> None:
        self.stream.close()
