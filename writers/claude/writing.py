"""Claude's work on one request: the draft, its repairs, and settling the second opinion."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from scoring.draft import Draft
from scoring.evidence import Attempt, Evidence, Graded
from scoring.grader import Grader
from scoring.sheet import Sheet, Verdict
from world.values import Json, counted, listed
from writers.claude import briefing, second_opinion
from writers.claude.desk import Desk, Endings
from writers.claude.forms import Mistake, Reject, Submit, Uphold
from writers.claude.ideas import Ideas
from writers.claude.meter import Meter
from writers.claude.second_opinion import Assignment
from writers.claude.submission import draft_of
from writers.writer import Company, Opinion, Request, Unanswerable, Usage, Wish


class ClaudeWriter:
    name = "claude"

    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        self._environment = environment

    def start(self, request: Request, company: Company) -> "ClaudeWriting":
        return ClaudeWriting(request, company, Meter(self._environment))

    def ideas(self, wish: Wish, company: Company, taken: Sequence[str]) -> Iterator[Request]:
        return Ideas(wish, company, taken, Meter(self._environment))


class ClaudeWriting:
    def __init__(self, request: Request, company: Company, meter: Meter) -> None:
        self.request = request
        self.company = company
        self.meter = meter
        self._attempts: dict[Assignment, Attempt] = {}
        self._corrected = ""

    @property
    def usage(self) -> Usage | None:
        return self.meter.usage

    def reword(self, request: Request) -> "ClaudeWriting":
        return ClaudeWriting(request, self.company, self.meter)

    def draft(self) -> Draft:
        request = self.request
        asked = briefing.tagged(
            request=request.text,
            criteria=request.criteria,
            kind=request.kind,
            apps=listed(request.apps),
        )
        return self._next_draft(briefing.prompt("draft", asked=asked, turns=self.meter.turns_left))

    def repair(self, evidence: Evidence) -> Draft:
        news = {"next": briefing.prompt("repair"), "objections": evidence.objections}
        return self._next_draft({**news, "key": evidence.key})

    def review(self, draft: Draft, evidence: Evidence) -> Opinion | Draft:
        attempt = self._attempt(Assignment.of(draft))
        sheet = Grader(draft, evidence.key, self.company.snapshot).grade(attempt)
        fresh = "A fresh attempt, given only the request and the tools,"
        if sheet.verdict.passed:
            calls = counted(len(attempt.calls), "call")
            return Opinion(True, f"{self._corrected}{fresh} passed in {calls}.")
        outcome = self._settle(Graded(attempt, sheet), evidence)
        if isinstance(outcome, Draft):
            self._corrected = f"Claude corrected the test after a disagreement: {sheet.reason} "
            return outcome
        told = f"{fresh} failed. {sheet.reason} Claude stood by the test: {outcome.reason}"
        return Opinion(False, self._corrected + told)

    @cached_property
    def _desk(self) -> Desk:
        return Desk(self.meter, self.company)

    def _attempt(self, assignment: Assignment) -> Attempt:
        """A correction that an agent could not see needs no new attempt, only a new grade."""
        if assignment not in self._attempts:
            attempt = second_opinion.attempt(assignment, self.company, self.meter)
            self._attempts[assignment] = attempt
        return self._attempts[assignment]

    def _next_draft(self, news: Json) -> Draft:
        endings: Endings[Draft] = {Submit: self._submitted, Reject: self._rejected}
        return self._desk.work(news, endings)

    def _settle(self, graded: Graded, evidence: Evidence) -> Draft | Uphold:
        news = {"next": briefing.prompt("settle"), "your test expects": evidence.expected}
        endings: Endings[Draft | Uphold] = {
            Uphold: lambda form: _upheld(form, graded.sheet),
            Submit: self._submitted,
            Reject: self._rejected,
        }
        return self._desk.work({**news, **second_opinion.report(graded)}, endings)

    def _submitted(self, form: Submit) -> Draft:
        return draft_of(form, self.request, self.company.snapshot)

    def _rejected(self, form: Reject) -> Draft:
        same = Request(self.request.text, self.request.criteria)
        others = (each.as_request() for each in form.rewordings)
        raise Unanswerable(form.reason, *(other for other in others if other != same))


def _upheld(form: Uphold, sheet: Sheet) -> Uphold:
    if sheet.verdict is Verdict.VOID:
        raise Mistake("Your check could not judge that attempt. Submit one that judges any.")
    return form
