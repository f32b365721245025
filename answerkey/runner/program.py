"""Any program as an agent: started for one run, and ended with all of its children."""

import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import psutil

from answerkey.client.runs import storable
from answerkey.runner import briefing
from answerkey.shapes import Ending, Started

PROVIDER_DOWN = 75  # EX_TEMPFAIL
TAIL_BYTES = 16_000
_LOOK_SECONDS = 0.05
_CHUNK = 2**20  # no less than a pipe holds


@dataclass(frozen=True)
class Program:
    command: Sequence[str]
    api_key: str = field(repr=False)
    """So that it can be kept from the program."""

    def __call__(self, run: Started, seconds: float, stop: Event) -> Ending:
        with tempfile.TemporaryDirectory(prefix="answerkey-", ignore_cleanup_errors=True) as name:
            try:
                process = subprocess.Popen(
                    self.command,
                    env=briefing.brief(run, Path(name), self.api_key),
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                )
            except OSError as error:
                why = f"{self.command[0][:200]!r} could not be started: {error.strerror}."
                return {"void": storable(why)}
            status, tail = _attend(process, time.monotonic() + seconds, stop)
            ending = briefing.left_in(Path(name), run["token"])
        ending["output"] = briefing.as_text(tail, run["token"])
        if status is None:
            ending["interrupted" if stop.is_set() else "timed_out"] = True
        elif status == PROVIDER_DOWN:
            ending["void"] = "The agent said that its model's provider was down (exit status 75)."
        elif status:
            ending["output"] += f"\n[answerkey] The agent exited with status {status}."
        return ending


def _attend(
    process: subprocess.Popen[bytes], deadline: float, stop: Event
) -> tuple[int | None, bytes]:
    """Its exit status, or None if it had to be ended; and the tail of what it printed."""
    assert process.stdout
    pipes, tail = [process.stdout.fileno()], b""

    def drain(seconds: float) -> None:
        nonlocal tail
        for pipe in select.select(pipes, [], [], seconds if pipes else seconds / 10)[0]:
            if not (chunk := os.read(pipe, _CHUNK)):
                pipes.clear()
            tail = (tail + chunk)[-TAIL_BYTES:]

    with process:
        try:
            while process.poll() is None and time.monotonic() < deadline and not stop.is_set():
                drain(_LOOK_SECONDS)
            status = process.poll()
        finally:
            _end(process)
        drain(0)
    return status, tail


def _end(process: subprocess.Popen[bytes]) -> None:
    """Its process group, and any descendant that has left the group."""
    descendants = []
    if process.returncode is None:
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()
