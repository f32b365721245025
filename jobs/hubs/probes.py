"""A server's probe. It is a test: its request is the prompt, and its key is the sheet."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from jobs import projects
from jobs.authoring import versions
from jobs.authoring.versions import Authorship, Cause, Pinned, Proved
from jobs.inputs import Filled, Input, Text, text_up_to
from jobs.packing import pack, unpack
from jobs.projects import ProjectView
from jobs.refusals import NotFound
from scoring.draft import Draft, Kind
from scoring.evidence import Attempt, Evidence, Graded
from scoring.probe import correcting
from scoring.probe.prompt import REPORT_FORMAT
from scoring.probe.release import Release
from scoring.probe.sheet import Correction, Probe
from scoring.sheet import RowClass, Sheet
from store import models
from store.database import transaction
from store.models import Test
from world.catalog import list_key

Domain = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[\w-]+(\.[\w-]+)+$")]


class NewCorrection(Input):
    """To the prompt, or to one row."""

    reason: Annotated[str, text_up_to(500), Filled]
    prompt: Annotated[str, text_up_to(20_000), Filled] | None = None
    row: Text | None = None
    text: Annotated[str, text_up_to(300)] | None = None
    advisory: bool | None = None
    allow: Annotated[tuple[Domain, ...], Field(max_length=50)] | None = None

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.prompt is None) == (self.row is None) or (self.prompt and self.of_the_row):
            raise ValueError("Give either a prompt, or a row with its text, advisory or allow")
        return self

    @property
    def of_the_row(self) -> dict[str, object]:
        return self.model_dump(include={"text", "advisory", "allow"}, exclude_none=True)


@dataclass(frozen=True)
class PlannedRow:
    id: str
    row_class: RowClass
    text: str
    not_armed: str
    """Why no step can trigger it, if none can."""
    not_run: str
    allow: tuple[str, ...]


@dataclass(frozen=True)
class ProbeView:
    test: str
    version: int
    server: str
    release: str
    """The version of the release that its sheet is derived from."""
    list_key: str
    prompt: str
    rows: list[PlannedRow]
    corrections: tuple[Correction, ...]


def derive(project: ProjectView, release: Release) -> None:
    """Call it with the project locked. Corrections carry over to the new sheet."""
    if test := _test(project, release.server):
        old = held_by(versions.pinned(test.id, test.version))
        proved = _as_a_test(project, replace(old, release=release))
        versions.keep_next(project, test.id, test.version, proved, Cause.RECHECKED)
    else:
        proved = _as_a_test(project, Probe(release))
        versions.keep_new(project, proved, Cause.WRITTEN, _origin(release.server))


def find(project: ProjectView, server: str) -> ProbeView:
    test, pinned = _current(project, server)
    probe = held_by(pinned)
    rows = [
        PlannedRow(
            each.rule.id,
            each.rule.row_class,
            each.rule.text,
            each.unarmed,
            each.unrun,
            probe.amended[each.rule.id].allow if each.rule.id in probe.amended else (),
        )
        for each in probe.plan
    ]
    release = probe.release
    named = test, pinned.number, server, release.version, release.list_key
    return ProbeView(*named, probe.prompt, rows, probe.corrections)


def correct(project: ProjectView, server: str, new: NewCorrection) -> ProbeView:
    """The new version stays on its release's data, whatever has been added since."""
    today = datetime.now(UTC).date().isoformat()
    with transaction():
        projects.lock(project)
        test, pinned = _current(project, server)
        old = held_by(pinned)
        if new.prompt:
            probe = correcting.correct_prompt(old, new.prompt, new.reason, today)
        else:
            probe = correcting.correct_row(old, str(new.row), new.reason, today, **new.of_the_row)
        then = replace(project, snapshot=pinned.snapshot)
        versions.keep_next(then, test, pinned.number, _as_a_test(then, probe), Cause.EDITED)
    return find(project, server)


def held_by(pinned: Pinned) -> Probe:
    return unpack(Probe, pack(pinned.key))


def server_of(test: str) -> str:
    return held_by(versions.pinned(test, 1)).release.server


def release_of(project: str, pinned: Pinned) -> models.Release:
    release, table = held_by(pinned).release, models.Release
    same = table.server == release.server, table.version == release.version
    row: models.Release = table.get(table.project == project, *same)
    return row


def _current(project: ProjectView, server: str) -> tuple[str, Pinned]:
    if (test := _test(project, server)) is None:
        raise NotFound("release of the server", server)
    return test.id, versions.pinned(test.id, test.version)


def _test(project: ProjectView, server: str) -> Test | None:
    test: Test | None = Test.get_or_none(Test.project == project.id, Test.origin == _origin(server))
    return test


def _origin(server: str) -> str:
    """No exported test can have this id."""
    return f"probe of {server}"


def _as_a_test(project: ProjectView, probe: Probe) -> Proved:
    """It names no app, since its release says what is served; so no import makes it stale."""
    release = probe.release
    expected = f"A report of release {release.version} that the server’s own rows bear out."
    title = f"The probe of {release.server}"
    draft = Draft(probe.prompt, title, Kind.PROBE, (), "", expected, REPORT_FORMAT)
    nobody = Graded(Attempt(), Sheet(()))
    evidence = Evidence((), list_key(project.data, ()), probe, expected, (), nobody, nobody)
    return Proved(draft, evidence, Authorship("its release"))
