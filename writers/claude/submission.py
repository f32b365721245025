"""Turns what Claude submitted into a draft, or says what is wrong with it."""

import re

from scoring import functions, keys, sandbox
from scoring.draft import REPLY_FORMAT, Draft, Kind
from world.catalog import app_of
from world.copy import Copy
from world.snapshot import Snapshot
from world.values import listed
from writers.claude.forms import Mistake, Submit
from writers.writer import Request

_FUNCTIONS = "[key, check, reference, near_miss]"
_BRACED = re.compile(r"\{[^{}]*\}")


def draft_of(form: Submit, request: Request, snapshot: Snapshot) -> Draft:
    """What is caught here costs a turn, and not one of the three repairs."""
    for app in form.apps:
        app_of(snapshot, app)
    if request.kind and form.kind is not request.kind:
        raise Mistake(f"The author asked for an {request.kind} test. Write one, or reject.")
    if request.apps and not set(form.apps) <= set(request.apps):
        raise Mistake(f"The author allows only {listed(request.apps)}. Keep to that, or reject.")
    if (form.kind is Kind.ANSWER) != bool(form.answer_format):
        raise Mistake("An answer test needs an answer_format, and an action test takes none.")
    if stray := [fault.app for fault in form.faults if fault.app not in form.apps]:
        raise Mistake(f"A fault aims at {stray[0]}, which is not among the test's apps.")
    sandbox.run(form.code, _FUNCTIONS, snapshot, {})
    draft = Draft(
        request=request.text,
        criteria=request.criteria,
        title=form.title,
        kind=form.kind,
        apps=form.apps,
        code=form.code,
        expected=form.expected,
        answer_format=form.answer_format or REPLY_FORMAT.copy(),
        readings=form.readings,
        mistake=form.mistake,
        persona=form.persona,
        faults=form.faults,
    )
    _check_placeholders(draft, Copy(snapshot))
    return draft


def _check_placeholders(draft: Draft, copy: Copy) -> None:
    """No proof reads the outcome in words, and the author reads it first."""
    key = functions.key(draft, functions.Reader(copy, draft.apps))
    for braced in _BRACED.findall(draft.expected):
        if braced not in draft.request and keys.in_words(braced, key, copy) == braced:
            raise Mistake(f"expected has {braced}, but the key has only {listed(key)}.")
