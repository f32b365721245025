"""A fresh conversation attempts a test, knowing only what a run's agent would."""

from dataclasses import dataclass

from scoring.draft import Draft, Kind
from scoring.evidence import Attempt, Graded
from world.calls import CallLog
from world.faults import Fault
from world.values import Record
from writers.claude import briefing
from writers.claude.conversation import Conversation, as_text
from writers.claude.meter import Meter
from writers.writer import Company

_MOST_CALLS_SHOWN = 60
_LONGEST_RESULT_SHOWN = 300


@dataclass(frozen=True)
class Assignment:
    """All of a test that an agent meets. Nothing else of the draft reaches the attempt."""

    text: str
    apps: tuple[str, ...]
    faults: tuple[Fault, ...]

    @classmethod
    def of(cls, draft: Draft) -> "Assignment":
        ending = "End with a short reply: what you did, or why you did not."
        if draft.kind is Kind.ANSWER:
            schema = as_text(draft.answer_format)
            ending = f"End with your answer in one ```json block that fits this schema: {schema}"
        asked = briefing.tagged(asker=draft.persona, request=draft.request)
        return cls(f"{asked}\n\n{ending}", draft.apps, draft.faults)


def attempt(assignment: Assignment, company: Company, meter: Meter) -> Attempt:
    """It gets half of the turns that are left, so that the writer can still answer it."""
    log = CallLog(company.snapshot, assignment.apps, assignment.faults)
    tools = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
        for tool in log.tools.values()
    ]
    conversation = Conversation(meter, briefing.for_agent(company), tools)
    conversation.say(assignment.text)
    for _ in range(max(meter.turns_left // 2, 1)):
        reply = conversation.reply()
        if not reply.uses:
            return Attempt(tuple(log.calls), reply.text)
        for use in reply.uses:
            call = log.call(use.name, use.arguments)
            conversation.answer(use, call.result, call.failed)
    return Attempt(tuple(log.calls))


def report(graded: Graded) -> Record:
    """What the writer is shown of an attempt. The calls come last, where a cut loses least."""
    calls, answer = graded.attempt.calls, graded.attempt.answer
    return {
        "verdict": graded.sheet.verdict,
        "rows": [f"{r.text}: {r.detail}" for r in graded.sheet.rows if r.fails or r.voids][:20],
        "answer": "None: it ran out of turns." if answer is None else answer,
        "calls made": len(calls),
        "calls": [
            {
                "tool": call.tool,
                "arguments": call.arguments,
                "start of result": as_text(call.result)[:_LONGEST_RESULT_SHOWN],
            }
            for call in calls[-_MOST_CALLS_SHOWN:]
        ],
    }
