"""Editing a test. An edit that cannot be proved leaves the current version as it is."""

from dataclasses import replace

from jobs import items
from jobs.authoring import versions, writing
from jobs.authoring.orders import Edit
from jobs.authoring.suite import Listed
from jobs.authoring.versions import Authorship, Cause, Proved
from jobs.dispatch import Lane, owing
from jobs.items import ItemView, JobKind, JobView
from jobs.projects import ProjectView
from scoring.draft import Kind
from scoring.prover import prove
from world.refusal import Refusal
from world.values import listed
from writers import loop
from writers.writer import Request

BY_AUTHOR = "author"
"""The writer of a test whose code a person has edited."""


def submit(project: ProjectView, test: Listed, edit: Edit) -> JobView:
    if test.kind is Kind.PROBE:
        raise Refusal("invalid_input", "A probe has no code.", "Correct its prompt or its sheet.")
    for fault in edit.faults or ():
        if fault.app not in test.apps:
            message = f"This test does not use {fault.app!r}, so a fault there would never strike."
            raise Refusal("invalid_input", message, f"Use {listed(test.apps, 'or')}.")
    shown = ItemView(title=test.title, request=edit.text or test.prompt, test_id=test.id)
    with owing(project.workspace) as owe:
        job, (id,) = items.open_job(
            project, JobKind.EDIT, [(edit.model_dump(exclude_none=True), shown)]
        )
        owe("edit", id, Lane.AWAITED)
    return items.find(project, job)


def perform(subject: str) -> None:
    item = items.pending(subject)
    edit, test = Edit.parse(item.order), str(item.shown.test_id)
    row = versions.row_of(test)
    result = _rebuilt(item.project, versions.proved_in(row), edit)
    if not isinstance(result, Proved):
        writing.end_unkept(item, result)
        return
    with items.ending(item):
        versions.keep_next(item.project, test, row.number, result, Cause.EDITED)
        writing.end_ready(item, test, result)


def _rebuilt(project: ProjectView, old: Proved, edit: Edit) -> Proved | loop.Rejected | loop.Failed:
    """New wording goes to the writer, unless it comes with its code."""
    criteria = old.draft.criteria if edit.criteria is None else edit.criteria
    request = Request(
        edit.text or old.draft.request, criteria if criteria and criteria.strip() else None
    )
    faults = old.draft.faults if edit.faults is None else edit.faults
    given = edit.model_dump(exclude_none=True, include={"code", "expected", "title", "persona"})
    persona = old.draft.persona
    if edit.code is None and (edit.text is not None or edit.criteria is not None):
        result = loop.write(writing.writer(), request, writing.company(project), faults)
        if not isinstance(result, loop.Ready):
            return result
        old = writing.proved(result)
        if persona != old.draft.persona:  # who is asking does not change with the wording
            given.setdefault("persona", persona)
        if not given and (edit.faults is None or old.draft.faults == faults):
            return old
    draft = replace(
        old.draft, request=request.text, criteria=request.criteria, faults=faults, **given
    )
    evidence = prove(draft, project.data)
    if not evidence.held:
        return loop.Failed(f"The edit was not kept. {evidence.objections}")
    by_hand = draft.code != old.draft.code
    return Proved(draft, evidence, Authorship(BY_AUTHOR) if by_hand else old.authorship)
