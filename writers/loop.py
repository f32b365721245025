"""Takes a request through a writer and the prover, until it is ready, rejected or failed."""

from dataclasses import dataclass, replace

from scoring.draft import Draft
from scoring.evidence import Evidence
from scoring.prover import prove
from world.faults import Fault
from world.values import listed
from writers.writer import (
    CannotWrite,
    Capped,
    Company,
    Opinion,
    Request,
    Unanswerable,
    Usage,
    Writer,
    Writing,
)

MOST_REPAIRS = 3
MOST_REWORDINGS = 4


@dataclass(frozen=True)
class Ready:
    draft: Draft
    evidence: Evidence
    repairs: int = 0
    opinion: Opinion | None = None
    usage: Usage | None = None


@dataclass(frozen=True)
class Rejected:
    reason: str
    rewording: Request | None = None
    usage: Usage | None = None


@dataclass(frozen=True)
class Failed:
    detail: str
    usage: Usage | None = None


Result = Ready | Rejected | Failed


def write(
    writer: Writer, request: Request, company: Company, faults: tuple[Fault, ...] | None = None
) -> Result:
    """`faults` are the author's: the test is proved with them on, in place of the writer's own."""
    writing = writer.start(request, company)
    result: Result
    try:
        result = _prove_and_repair(writing, request, company, faults)
    except CannotWrite as error:
        result = Failed(str(error))
    except Unanswerable as rejection:
        start = (
            writing.reword if isinstance(writing, Capped) else lambda r: writer.start(r, company)
        )
        rewordings = rejection.rewordings[:MOST_REWORDINGS]
        proved = (each for each in rewordings if _can_be_proved(start(each), each, company))
        result = Rejected(str(rejection), next(proved, None))
    return replace(result, usage=writing.usage)


def _prove_and_repair(
    writing: Writing, request: Request, company: Company, faults: tuple[Fault, ...] | None = None
) -> Ready:
    draft = writing.draft()
    for repairs in range(MOST_REPAIRS + 1):
        draft = _as_asked(draft, request, faults)
        evidence = prove(draft, company.snapshot)
        if evidence.held:
            review = writing.review(draft, evidence)
            if not isinstance(review, Draft):
                return Ready(draft, evidence, repairs, review)
            draft = review
        elif repairs < MOST_REPAIRS:
            draft = writing.repair(evidence)
    why = evidence.objections or "The second opinion kept disagreeing."
    raise CannotWrite(f"No test could be proved in {MOST_REPAIRS} repairs. {why}")


def _as_asked(draft: Draft, request: Request, faults: tuple[Fault, ...] | None) -> Draft:
    """What the author gave outranks what the writer made of it."""
    if request.kind and request.kind is not draft.kind:
        raise CannotWrite(
            f"It was sent as an {request.kind} test, but reads as an {draft.kind} test. "
            "Reword it, or leave the kind out."
        )
    if request.apps and (missing := sorted(set(draft.apps) - set(request.apps))):
        raise CannotWrite(f"It also needs {listed(missing)}. Add that to its apps, or give none.")
    apps = tuple(sorted(set(request.apps or draft.apps)))
    return replace(
        draft,
        request=request.text,
        criteria=request.criteria,
        apps=apps,
        faults=draft.faults if faults is None else tuple(f for f in faults if f.app in apps),
    )


def _can_be_proved(writing: Writing, request: Request, company: Company) -> bool:
    try:
        _prove_and_repair(writing, request, company)
    except (Unanswerable, CannotWrite):
        return False
    return True
