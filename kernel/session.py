"""One agent on one task: greet it, prompt it, and wait, always with a limit."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, NoReturn, TypeVar, cast

import acp
from acp import schema
from pydantic import ValidationError

from kernel import failures, wording
from kernel.actions import SERVER
from kernel.host import Agent, Host, Task
from kernel.listener import LONGEST_REPLY, Listener
from kernel.permissions import Permissions
from kernel.policy import Unruled
from kernel.process import EXIT_SECONDS, Process
from kernel.report import Progress
from kernel.terminals import Stop, StopReason, Terminal
from kernel.transcript import EventKind

T = TypeVar("T")

PULSE_SECONDS = 0.2
QUIET_SECONDS = 0.3  # a message's last chunk may come after the turn's end
LINGER_SECONDS = 3
CANCEL_SECONDS = 1


class Session:
    def __init__(self, agent: Agent, task: Task, host: Host) -> None:
        self.agent, self.task, self.host = agent, task, host
        self.permissions = Permissions(agent)
        self.listener = Listener(self.permissions)
        self.prompts = 0
        self.stop_reason: StopReason | None = None
        self.result: str | None = None
        self._id: str | None = None
        self._greeted = False
        self._began = time.monotonic()
        self._shown = Progress()

    def progress(self) -> Progress:
        transcript, permissions = self.listener.transcript, tuple(self.permissions.all)
        return Progress(
            events=transcript.events, dropped=transcript.dropped, permissions=permissions
        )

    async def run(self, process: Process) -> NoReturn:
        """It ends only by raising `Stop`."""
        self._link = acp.connect_to_agent(cast(acp.Client, self.listener), process)
        try:
            await self._open()
            await self._go_round()
        except acp.RequestError as error:
            raise self.permissions.stop or failures.of_error(error, self.prompts > 0) from None
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, (error.title, *fault["loc"])))
            reason = f"The agent broke the protocol. {where}: {fault['msg']}."
            raise Stop(Terminal.FAILED, reason) from None
        except ConnectionError:
            await process.wait(EXIT_SECONDS)
            raise self.permissions.stop or failures.of_silence(process, self._greeted) from None
        finally:
            self.permissions.close()
            await process.close()
            await self._link.close()

    async def _open(self) -> None:
        greeting = await self._await(self._link.initialize(acp.PROTOCOL_VERSION))
        self._greeted = True
        if (version := greeting.protocol_version) != acp.PROTOCOL_VERSION:
            reason = f"The agent speaks version {version} of the protocol, not version 1."
            raise Stop(Terminal.FAILED, reason)
        opening = self._link.new_session(str(self.agent.folder), mcp_servers=[self._apps(greeting)])
        self._id = (await self._await(opening)).session_id

    def _apps(self, greeting: schema.InitializeResponse) -> Any:
        able, task = greeting.agent_capabilities, self.task
        if able and able.mcp_capabilities and able.mcp_capabilities.http:
            bearer = schema.HttpHeader(name="Authorization", value=f"Bearer {task.token}")
            return schema.HttpMcpServer(
                type="http", name=SERVER, url=task.mcp_url, headers=[bearer]
            )
        command, *arguments = task.bridge.command
        given = [schema.EnvVariable(name=n, value=v) for n, v in task.bridge.environment.items()]
        return schema.McpServerStdio(name=SERVER, command=command, args=arguments, env=given)

    async def _go_round(self) -> NoReturn:
        while self.prompts < self.agent.prompts:
            await self._turn(wording.GO_ON if self.prompts else self.task.prompt)
            if self.stop_reason is StopReason.CANCELLED:
                raise Stop(Terminal.CANCELLED, "The agent says that its turn was cancelled.")
            self.result = await self._await(self._handed_in())
            if self.result is not None:
                raise Stop(Terminal.COMPLETED, "The agent handed in its result.")
            if self.agent.prompts == 1 or self.stop_reason is StopReason.REFUSAL:
                raise Stop(Terminal.END_TURN, "The agent ended its turn, and handed in no result.")
        reason = f"The agent had handed in no result after {self.prompts} prompts."
        raise Stop(Terminal.MAX_ITERATIONS, reason)

    async def _turn(self, text: str) -> None:
        self.prompts += 1
        self.listener.reply = ""
        self.listener.transcript.add(EventKind.PROMPT, text)

        async def prompt() -> None:
            block = schema.TextContentBlock(type="text", text=text)
            response = await self._link.prompt(str(self._id), [block])
            self.stop_reason = StopReason(response.stop_reason)
            if response.usage:
                tokens = {"input_tokens", "output_tokens", "total_tokens"}
                self.listener.count(**response.usage.model_dump(include=tokens))

        await self._await(prompt())

    async def _handed_in(self) -> str | None:
        ended, file = time.monotonic(), self.task.answer_file
        if file and file.is_file() and file.stat().st_size:
            with file.open(encoding="utf-8-sig", errors="replace") as written:
                return written.read(LONGEST_REPLY).strip()
        while (result := wording.result_in(self.listener.reply)) is None:
            now = time.monotonic()
            if now > min(max(ended, self.listener.heard) + QUIET_SECONDS, ended + LINGER_SECONDS):
                break
            await asyncio.sleep(0.01)
        return result

    async def _await(self, call: Coroutine[Any, Any, T]) -> T:
        """Every wait goes through here, so none outlasts a limit, a refusal or a cancellation."""
        pending = asyncio.ensure_future(call)
        try:
            while not (await asyncio.wait([pending], timeout=PULSE_SECONDS))[0]:
                self._watch()
            if self.permissions.stop:
                raise self.permissions.stop
            return pending.result()
        except Stop:
            await self._interrupt(pending)
            raise
        finally:
            pending.cancel()
            await asyncio.gather(pending, return_exceptions=True)

    def _watch(self) -> None:
        progress = self.progress()
        word = self.host.pulse(None if progress == self._shown else progress)
        self._shown = progress
        if self.permissions.stop:
            raise self.permissions.stop
        if word.cancelled:
            raise Stop(Terminal.CANCELLED, "The run was cancelled.")
        self.permissions.answer(word.answers)
        if word.absent and progress.waiting:
            self.permissions.close(Unruled.UNANSWERED)
        passed, patience = time.monotonic() - self._began, self.agent.start_seconds
        if self._id is None and passed > min(patience, self.task.seconds):
            reason = f"The agent had not opened a session after {passed:.0f} s."
            raise Stop(Terminal.BLOCKED_HOST_UNAVAILABLE, reason)
        if passed > self.task.seconds:
            self.permissions.close(Unruled.UNANSWERED)
            late = Stop(Terminal.FAILED, "The agent ran out of time.", timed_out=True)
            raise self.permissions.stop or late

    async def _interrupt(self, pending: asyncio.Future[T]) -> None:
        self.permissions.close()
        if self._id is not None and not pending.done():
            await asyncio.wait([pending], timeout=0.01)  # refusals go out first
            with suppress(ConnectionError):
                await self._link.cancel(self._id)
            await asyncio.wait([pending], timeout=CANCEL_SECONDS)
