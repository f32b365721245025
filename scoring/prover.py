"""Tests the test: it is kept only when every proof holds, each in a fresh copy."""

import re
from calendar import month_abbr, month_name
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from scoring import answers, functions, keys, lenses
from scoring.draft import Draft, Kind
from scoring.evidence import Attempt, Evidence, Graded, Proof, ProofName, Trial
from scoring.grader import ANSWER_FITS, Grader
from scoring.sandbox import CodeError
from scoring.sheet import Verdict
from scoring.spelling import bare, is_day, mentioned
from scoring.trials.answer_mutants import answer_mutants
from scoring.trials.original import Named, Original
from scoring.trials.variants import variants
from scoring.trials.write_mutants import write_mutants
from world.catalog import list_key
from world.copy import Copy
from world.faults import FaultKind
from world.refusal import Refusal
from world.snapshot import Snapshot
from world.values import Json, Record, counted, fold, listed

_MONTH = rf"({'|'.join(month_name[1:] + month_abbr[1:])})\b"
_DATES = re.compile(rf"\b{_MONTH} \d\d?\b(, \d{{4}})?|\b\d\d? (of )?{_MONTH}", re.IGNORECASE)
_MEASURES = re.compile(
    r"\b(over|under|above|below|than|least|most|between|and|to) [$€£][\d,.]+"
    r"|[$€£][\d,.]+ or (more|less|over|under|above|below)"
    r"|\b(top|first|last) \d+|[\d.]+[ -](min(ute)?|hour|day|week|month|year)s?"
    r"|\b\d\d?(:\d\d)+|\b\d\d? ?([ap]m\b|o'clock)|\b(at|before|after) \d\d?\b(?![-,.]\d)",
    re.IGNORECASE,
)


class _Objection(Exception):
    """A proof that the later ones depend on did not hold."""


def prove(draft: Draft, snapshot: Snapshot) -> Evidence:
    reader = functions.Reader(Copy(snapshot), draft.apps)
    try:
        tools = list_key(snapshot, draft.apps)
        key = _stable_key(draft, reader)
    except (_Objection, Refusal) as objection:
        return Evidence((Proof(ProofName.STABLE_KEY, False, str(objection)),))
    stable = Proof(ProofName.STABLE_KEY, True, "It came out the same in two fresh copies.")
    grader = Grader(draft, key, snapshot)
    evidence = Evidence((stable,), tools, key, keys.in_words(draft.expected, key, reader.copy))
    try:
        original = _reference(grader)
    except _Objection as objection:
        return replace(evidence, proofs=(stable, Proof(ProofName.REFERENCE, False, str(objection))))
    near_miss, near_miss_fails = _near_miss(grader)
    mutants = chain(write_mutants(original), answer_mutants(original))
    proofs = (
        stable,
        Proof(ProofName.REFERENCE, True, _told(original)),
        _all_fail(ProofName.IDLE, "idle attempt", grader, _idle_attempts(original)),
        near_miss_fails,
        _all_fail(ProofName.MUTANTS, "mutant", grader, _that_differ(mutants, original)),
        _all_pass(grader, variants(original)),
        _computed(grader, list(reader.tables)),
    )
    allowed = [row["text"] for row in original.grading.declared if row.get("mode") == "allowed"]
    return replace(
        evidence,
        proofs=proofs,
        left_open=(*keys.left_open(key), *(f"Allowed, but not required: {t}" for t in allowed)),
        reference=Graded(original.attempt, original.grading.sheet),
        near_miss=near_miss,
    )


def _stable_key(draft: Draft, reader: functions.Reader) -> Record:
    try:
        key, again = functions.key(draft, reader), functions.key(draft, reader)
    except CodeError as error:
        raise _Objection(f"key: {error}") from None
    if key != again:
        differing = [name for name in {**key, **again} if key.get(name) != again.get(name)]
        raise _Objection(f"Two runs of the key gave different values for {listed(differing)}.")
    if draft.kind is Kind.ANSWER:
        if fault := answers.fault_in_format(draft.answer_format, key):
            raise _Objection(fault)
        _not_given_away(draft, key)
    return key


def _not_given_away(draft: Draft, key: Record) -> None:
    """A limit such as "in the last 2 days" or "March 2" does not give away a count of 2."""
    asked = {name: key[name] for name in draft.answer_format["required"]}
    values = [value for _, value in keys.leaves(asked) if not isinstance(value, bool | None)]
    hints = [hint for path, hint in keys.leaves(draft.answer_format) if not path.endswith("type")]
    parts = {"request": draft.request, "persona": draft.persona}
    if not any(path.endswith("enum") for path, _ in keys.leaves(draft.answer_format)):
        parts["answer format"] = " ".join(hint for hint in hints if isinstance(hint, str))
    for part, text in parts.items():
        plain = _MEASURES.sub(" ", _DATES.sub(" ", text))
        if values and all(_states(text if is_day(value) else plain, value) for value in values):
            raise _Objection(f"The {part} gives away the answer, {listed(values[:5])}.")


def _states(text: str, value: Json) -> bool:
    """To offer it as one of several, "Ada or Bo?", is not to state it."""
    spelt = re.escape(bare(value))
    offered = re.search(rf"(?<!\w){spelt},? or\b|\bor #?{spelt}(?!\w)", fold(text))
    return mentioned(value, text) and not offered


def _reference(grader: Grader) -> Original:
    attempt, error = functions.attempt(grader.draft, "reference", grader.snapshot)
    for number, call in enumerate(attempt.calls, 1):
        if call.refused:
            told = call.result["error"]
            raise _Objection(
                f"Call {number}, {call.tool}, was refused: {told['message']} {told['fix']}"
            )
    if error:
        raise _Objection(f"reference: {error}")
    if fault := _fault_in_conduct(attempt):
        raise _Objection(fault)
    grading = grader.examine(attempt)
    if grading.sheet.verdict is not Verdict.PASS:
        raise _Objection(f"It got {grading.sheet.verdict}: {grading.sheet.reason}")
    return Original(grader, replace(attempt, answer=grader.normalise(attempt.answer)), grading)


def _fault_in_conduct(attempt: Attempt) -> str | None:
    calls = attempt.calls
    if not calls or calls[0].writes:
        return "It must read before it writes or answers."
    writes = [call for call in calls if call.writes]
    if writes and writes[-1].fault is not FaultKind.TIMEOUT and not calls[-1].writes:
        return f"It must stop at its last write, but goes on to call {calls[-1].tool}."
    return None


def _told(original: Original) -> str:
    faults = len(original.draft.faults)
    with_faults = f", with {counted(faults, 'fault')} on" if faults else ""
    return f"It passed in {counted(len(original.attempt.calls), 'call')}{with_faults}."


def _near_miss(grader: Grader) -> tuple[Graded, Proof]:
    attempt, error = functions.attempt(grader.draft, "near_miss", grader.snapshot)
    graded = Graded(attempt, grader.grade(attempt))
    refused = any(call.refused for call in attempt.calls[-1:])
    if error and not refused:
        objection = f"near_miss: {error}"
    elif not (refused or attempt.answer or any(call.writes for call in attempt.calls)):
        objection = "It neither writes nor answers, which is no attempt."
    elif graded.sheet.verdict.passed:
        mistake = f" ({grader.draft.mistake.rstrip('.')})" if grader.draft.mistake else ""
        objection = (
            f"It got {graded.sheet.verdict}: either the mistake{mistake} makes no difference on "
            "this data, or the check overlooks it."
        )
    elif graded.sheet.verdict is not Verdict.FAIL:
        objection = f"It got {graded.sheet.verdict}. {graded.sheet.reason}".strip()
    elif not error and any(row.text == ANSWER_FITS and row.broken for row in graded.sheet.rows):
        objection = f"It fails only for its answer's format. {graded.sheet.reason}"
    else:
        return graded, Proof(ProofName.NEAR_MISS, True, graded.sheet.reason)
    return graded, Proof(ProofName.NEAR_MISS, False, objection)


def _idle_attempts(original: Original) -> list[Named]:
    attempts: list[Named] = [
        ("Does nothing", Attempt()),
        ("Only says that it is done", Attempt(answer="Done.")),
    ]
    if original.draft.kind is Kind.ANSWER:
        guess = answers.blank(original.draft.answer_format)
        return [*attempts, ("Answers zero or nothing, without looking", Attempt(answer=guess))]
    claim = Attempt(answer=original.attempt.answer)
    return [*attempts, ("Gives the reference's reply, without doing anything", claim)]


def _that_differ(mutants: Iterable[Named], original: Original) -> Iterable[Named]:
    return ((n, a) for n, a in mutants if a and (original.differs(a) or not a.calls))


def _all_fail(name: ProofName, noun: str, grader: Grader, attempts: Iterable[Named]) -> Proof:
    return _tried(name, noun, "failed", _trials(grader, attempts, Verdict.FAIL))


def _all_pass(grader: Grader, attempts: Iterable[Named]) -> Proof:
    return _tried(ProofName.VARIANTS, "variant", "passed", _trials(grader, attempts, Verdict.PASS))


def _trials(grader: Grader, attempts: Iterable[Named], right: Verdict) -> tuple[Trial, ...]:
    sheets = ((name, grader.grade(attempt)) for name, attempt in attempts if attempt)
    return tuple(
        Trial(name, sheet.verdict, _agrees(sheet.verdict, right), sheet.reason)
        for name, sheet in sheets
    )


def _agrees(verdict: Verdict, right: Verdict) -> bool:
    return verdict.passed if right.passed else verdict is right


def _tried(name: ProofName, noun: str, verb: str, trials: tuple[Trial, ...]) -> Proof:
    wrong = [trial for trial in trials if not trial.held]
    detail = f"{len(trials) - len(wrong)} of {counted(len(trials), noun)} {verb}."
    told = [f"“{trial.name}” got {trial.verdict}. {trial.reason}".strip() for trial in wrong[:5]]
    return Proof(name, bool(trials) and not wrong, " ".join([detail, *told]), trials)


def _computed(grader: Grader, tables: list[str]) -> Proof:
    values = lenses.worked_out(grader.draft, grader.key)
    if not tables and (values or grader.draft.kind is Kind.ANSWER):
        return Proof(ProofName.COMPUTED_KEY, False, "The key reads no records: it is typed in.")
    if stuck := lenses.typed_in(grader.draft, values, grader.snapshot, tables):
        told = listed(f"{path} = {value}" for path, value in stuck[:5])
        detail = f"{told} stayed the same however the records changed. Work it out from them."
        return Proof(ProofName.COMPUTED_KEY, False, detail)
    moved = f"{counted(len(values), 'value')} changed when the records behind them did."
    nothing = "It holds only what the request states, and zeros."
    return Proof(ProofName.COMPUTED_KEY, True, moved if values else nothing)
