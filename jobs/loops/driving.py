"""One loop in a worker: begin the batch's next run, drive its agent, and end the run."""

import json
import os
import socket
import sys
import tempfile
import time
from pathlib import Path
from threading import Event
from urllib.parse import urlsplit

from jobs import settings_file
from jobs.authoring import versions
from jobs.batches import batching
from jobs.batches.batching import BatchPlan
from jobs.loops import drives, loops
from jobs.loops.loops import Pulse
from jobs.runs import running
from jobs.runs.running import Ending, Started
from jobs.settings_file import NamedAgent
from kernel import loop, wording
from kernel.host import Agent, Program, Task, Word
from kernel.report import Progress
from kernel.terminals import Stop, Terminal
from store import database, prompt_gates
from store.models import Run

GATEWAY_SECONDS = 15  # after a restart, a worker may be up before the web server


def perform(workspace: str, holder: str, batch: BatchPlan, named: NamedAgent, stop: Event) -> bool:
    """False if the loop was idle."""
    with tempfile.TemporaryDirectory(prefix="answerkey-", ignore_cleanup_errors=True) as scratch:
        host = _Worker(workspace, holder, batch, Path(scratch, "run.json"), stop)
        (own := Path(scratch, "work")).mkdir()
        program, folder = Program(named.command, named.environment), named.folder or own
        agent = Agent(program, folder, named.policy, named.prompts, named.person_seconds)
        outcome = loop.drive(agent, host)
    if host.run is None:
        return False
    ending = Ending.parse(outcome.ending())
    if stop.is_set() and outcome.report.terminal is Terminal.CANCELLED:
        ending = loops.interrupted(outcome, "Its worker was stopped.")
    elif not ending.void and not _gateway_answers():
        ending = loops.interrupted(outcome, "Answerkey's web server went away during the run.")
    running.end(host.run.id, ending)
    return True


class _Worker:
    def __init__(
        self, workspace: str, holder: str, batch: BatchPlan, run_file: Path, stop: Event
    ) -> None:
        self.workspace, self.holder, self.batch = workspace, holder, batch
        self.run_file, self.stop = run_file, stop
        self.run: Started | None = None

    def take_gate(self) -> bool:
        return prompt_gates.take(self.workspace, self.holder)

    def holds_gate(self) -> bool:
        return prompt_gates.holds(self.workspace, self.holder)

    def release_gate(self) -> None:
        prompt_gates.release(self.workspace, self.holder)

    def take_task(self) -> Task | None:
        deadline = time.monotonic() + GATEWAY_SECONDS
        while not (reached := _gateway_answers()) and time.monotonic() < deadline:
            if self.stop.wait(0.2) or not self.take_gate():
                return None
        with database.transaction():
            if (slot := drives.next_slot(self.batch)) is None:
                return None
            run = self.run = batching.start(self.workspace, self.batch, slot)
            loops.begin(run.id)
        if not reached:
            reason = f"The worker cannot reach {_server()}. Set `url` in the settings file."
            raise Stop(Terminal.BLOCKED_HOST_UNAVAILABLE, reason)
        row = Run.get_by_id(run.id)
        if row.list_key != versions.pinned(row.test_id, row.version).list_key:
            raise Stop(Terminal.BLOCKED_PRECONDITION, "The test's tools have changed: recheck it.")
        url = f"{_server()}/gateway/{run.id}/mcp"
        self.run_file.write_text(json.dumps({"mcp_url": url, "token": run.token}))
        bridge = Program([sys.executable, "-Pm", "answerkey", "mcp-bridge", str(self.run_file)])
        return Task(wording.prompt(vars(run)), self.batch.timeout, url, run.token, bridge)

    def pulse(self, progress: Progress | None) -> Word:
        if self.run is None or self.stop.is_set():
            return Word(cancelled=True)
        return loops.pulse(
            self.workspace, self.run.id, Pulse(holder=self.holder, progress=progress)
        )


def _server() -> str:
    """Never the address that a request came to, which its sender chooses."""
    nearby = f"http://127.0.0.1:{os.environ.get('PORT') or 8000}"
    return (settings_file.read().url or os.environ.get("ANSWERKEY_URL") or nearby).rstrip("/")


def _gateway_answers() -> bool:
    try:
        url = urlsplit(_server())
        port = url.port or (443 if url.scheme == "https" else 80)
        socket.create_connection((url.hostname or "", port), timeout=3).close()
    except (OSError, ValueError):
        return False
    return True
