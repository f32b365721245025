"""A question about an app's documents, as the loop sees it."""

import re
from pathlib import Path
from string import Template

from scoring.draft import Draft, Kind, Reading
from scoring.evidence import Evidence
from world.catalog import app_of
from world.prose import stems_of
from world.snapshot import Snapshot
from world.tool import App, Verb
from writers.documents import facts, finding
from writers.documents.facts import Fact
from writers.writer import CannotWrite, Opinion, Request, Unanswerable, Writing

_CODE = Template(Path(__file__).with_name("code.txt").read_text("utf-8"))
_LONGEST_TITLE = 80
_HOW = "For a question about the documents, give criteria such as “The answer says 30 days”."
_FORMAT = {
    "type": "object",
    "properties": {
        "answer": {"type": "string", "description": "In a few words, with no alternatives."}
    },
    "required": ["answer"],
}


def from_documents(request: Request, snapshot: Snapshot, otherwise: Writing) -> Writing:
    """`otherwise` has the request, unless an app declares a corpus that may answer it."""
    apps = [app_of(snapshot, name) for name in request.apps or snapshot.apps]
    corpus = next((app for app in apps if app.corpus), None)
    return _Writing(request, snapshot, corpus, len(apps) == 1, otherwise) if corpus else otherwise


class _Writing:
    usage = None

    def __init__(
        self, request: Request, snapshot: Snapshot, app: App, alone: bool, otherwise: Writing
    ) -> None:
        self.request, self.snapshot, self.app, self.alone = request, snapshot, app, alone
        self.otherwise = otherwise
        self.demands = facts.demanded(request.criteria or "")
        self.from_text = False

    def draft(self) -> Draft:
        """Among other apps, "The answer says 3" may as well be a count of their records."""
        if self.demands and self.alone:
            return self._draft()
        try:
            return self.otherwise.draft()
        except CannotWrite as error:
            if self.demands:
                return self._draft()
            if self.alone:
                raise CannotWrite(f"{_HOW} {error}") from None
            raise

    def repair(self, evidence: Evidence) -> Draft:
        if not self.from_text:
            return self.otherwise.repair(evidence)
        raise CannotWrite(f"The test could not be proved. {evidence.objections}")

    def review(self, draft: Draft, evidence: Evidence) -> Opinion | Draft | None:
        return None if self.from_text else self.otherwise.review(draft, evidence)

    def _draft(self) -> Draft:
        self.from_text = True
        question, stems = self.request.text, stems_of(self.request.text)
        documents, wanted = self.snapshot.rows(self.app.corpus).records, self._facts()
        if all(re.search(facts.whole(fact.pattern), question.lower()) for fact in wanted):
            raise Unanswerable(f"The request gives away the answer, {wanted[0].text}.")
        said = [finding.support(self.request, fact, documents, stems) for fact in wanted]
        line = " ".join(question.split())
        return Draft(
            request=question,
            title=line if len(line) <= _LONGEST_TITLE else line[: _LONGEST_TITLE - 1] + "…",
            kind=Kind.ANSWER,
            apps=(self.app.name,),
            code=self._code(wanted, stems),
            expected="The answer says {answer}, which is in {documents}.",
            answer_format=_FORMAT,
            readings=tuple(
                Reading(fact.text, f"“{passage.sentence[:300]}” ({passage.path})")
                for fact, passage in zip(wanted, said, strict=True)
            ),
            mistake="It takes another value from the same search, or only points at a document.",
        )

    def _facts(self) -> list[Fact]:
        """ "Terms and conditions" is one fact if a document has it whole."""
        documents = self.snapshot.rows(self.app.corpus).records
        found = []
        for demand in self.demands:
            as_one = finding.passages(documents, facts.fact_of(demand).pattern, [])
            found += [demand] if as_one else facts.parts_of(demand)
        if odd := [each for each in found if each.lower() in ("yes", "no", "true", "false")]:
            raise CannotWrite(f"“{odd[0]}” cannot be looked up in a document. {_HOW}")
        return [facts.fact_of(each) for each in dict.fromkeys(found)]

    def _code(self, wanted: list[Fact], stems: list[str]) -> str:
        """Users' text goes in only as literals."""
        own = [tool for tool in self.app.tools if tool.table == self.app.corpus]
        by_id = (tool for tool in own if tool.verb is Verb.GET and "id" in tool.parameters)
        before, after = facts.whole("\0").split("\0")
        return _CODE.substitute(
            question=repr(self.request.text),
            about=repr(stems),
            enough=finding.enough(stems),
            facts="\n".join(f"    {(f.text, f.pattern, f.sort)!r}," for f in wanted),
            whole=f'r"{before}" + pattern + r"{after}"',
            bare=self._bare(wanted),
            table=repr(self.app.corpus),
            search=repr(next(tool.name for tool in own if tool.verb is Verb.SEARCH)),
            fetch=repr(next(by_id).name),
        )

    def _bare(self, wanted: list[Fact]) -> str:
        """A number alone answers "How many days?", and any question about money."""
        amount = re.fullmatch(r"[$€£]([\d,.]+)|([\d,.]+) (\w+?)s?", wanted[0].text)
        if (
            len(wanted) > 1
            or not amount
            or (amount[3] or "").lower() not in self.request.text.lower()
        ):
            return ""
        return f' or answer.strip(" .") == {amount[1] or amount[2]!r}'
