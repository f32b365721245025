"""A project's tests as they are listed, tagged and archived. No listing holds a key or a check."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from peewee import SQL, fn
from pydantic import Field, StringConstraints

from jobs import projects, snapshots
from jobs.authoring import versions
from jobs.inputs import Input, Text
from jobs.packing import unpack, when
from jobs.paging import Page, page_of
from jobs.projects import ProjectView
from jobs.refusals import NotFound
from scoring.draft import Draft, Kind
from store.database import plain_rows
from store.models import Project, Test, Version
from world.snapshot import Snapshot
from world.values import Record, fold

Tag = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[\w.:/-]+$", max_length=40)]

_bases = WeakKeyDictionary[Snapshot, dict[str, str]]()


class Filters(Input):
    q: Annotated[Text, Field(max_length=200)] = ""
    kind: Kind | None = None
    app: Text | None = None
    tag: Text | None = None
    state: Literal["active", "ready", "needs_recheck", "archived", "all"] = "active"
    cursor: Text | None = None


class Labels(Input):
    tags: Annotated[tuple[Tag, ...], Field(max_length=20)] | None = None
    archived: bool | None = None


@dataclass(frozen=True)
class Listed:
    id: str
    project: str
    version: int
    title: str
    prompt: str
    kind: Kind
    apps: tuple[str, ...]
    answer_format: Record
    persona: str
    faults: int
    tags: tuple[str, ...]
    needs_recheck: bool
    no_longer_holds: bool
    """Its last recheck failed, so it must be edited."""
    archived: bool
    created_at: str


@dataclass(frozen=True)
class Summary:
    active: int
    needs_recheck: int
    archived: int
    tags: tuple[str, ...]


class _Row(NamedTuple):
    id: str
    version: int
    apps: str
    tags: str
    basis: str
    broken: str | None
    archived: int
    created: float
    draft: str


def listing(project: ProjectView, filters: Filters) -> Page[Listed]:
    query = _with_drafts(project).where(*_conditions(project, filters))
    return page_of(query, filters.cursor, partial(_view, project), shape=_Row)


def everything(project: ProjectView, filters: Filters) -> list[Listed]:
    query = _with_drafts(project).where(*_conditions(project, filters))
    return _views(project, query.order_by(Test.created, Test.id))


def find(project: ProjectView, id: str) -> Listed:
    found = _views(project, _with_drafts(project).where(Test.id == id))
    if not found:
        raise NotFound("test", id)
    return found[0]


def project_of(workspace: str, test: str) -> ProjectView:
    mine = Project.select().join(Test).where(Project.workspace == workspace)
    project = mine.where(Test.id == test).first()
    if project is None:
        raise NotFound("test", test)
    return projects.view(project)


def summary(project: ProjectView) -> Summary:
    return _summary(project.data, _groups([project.id])[project.id])


def summaries(shown: Sequence[ProjectView]) -> dict[str, Summary]:
    groups = _groups([project.id for project in shown])
    data = snapshots.glance([project.snapshot for project in shown])
    return {each.id: _summary(data[each.snapshot], groups[each.id]) for each in shown}


def label(test: str, labels: Labels) -> None:
    values = labels.model_dump(exclude_none=True)
    if labels.tags is not None:
        values["tags"] = versions.spaced(tuple(sorted(set(labels.tags))))
    if values:
        Test.update(values).where(Test.id == test).execute()


def _groups(ids: list[str]) -> dict[str, list[Any]]:
    """By project, how many tests are alike in all that a summary asks. One index holds it all."""
    alike = Test.project, Test.apps, Test.basis, Test.tags, Test.archived
    counted = Test.select(*alike, fn.COUNT(SQL("*"))).group_by(*alike)
    groups: dict[str, list[Any]] = {id: [] for id in ids}
    for id, *group in plain_rows(counted.where(Test.project.in_(ids), Test.kind != Kind.PROBE)):
        groups[id].append(group)
    return groups


def _summary(data: Snapshot, groups: list[Any]) -> Summary:
    counts, tags = Counter[str](), set[str]()
    for apps, basis, tagged, archived, count in groups:
        counts["archived" if archived else "active"] += count
        counts["stale"] += count * (not archived and basis != _basis(data, apps))
        tags.update(tagged.split())
    return Summary(counts["active"], counts["stale"], counts["archived"], tuple(sorted(tags)))


def _basis(data: Snapshot, apps: str) -> str:
    known = _bases.setdefault(data, {})
    if apps not in known:
        known[apps] = versions.basis(data, tuple(apps.split()))
    return known[apps]


def _with_drafts(project: ProjectView) -> Any:
    current = (Version.test == Test.id) & (Version.number == Test.version)
    shown = Test.id, Test.version, Test.apps, Test.tags, Test.basis, Test.broken, Test.archived
    query = Test.select(*shown, Test.created, Version.draft).join(Version, on=current)
    return query.where(Test.project == project.id)


def _conditions(project: ProjectView, filters: Filters) -> list[Any]:
    conditions = [Test.project == project.id]
    conditions += [Test.words.contains(word) for word in fold(filters.q).split()]
    # A probe is no work for the project's own agent, so it is listed only when it is asked for.
    conditions.append(Test.kind == filters.kind if filters.kind else Test.kind != Kind.PROBE)
    for column, word in ((Test.apps, filters.app), (Test.tags, filters.tag)):
        if word:
            conditions.append(column.contains(f" {word.lower()} "))
    if filters.state != "all":
        conditions.append(Test.archived == (filters.state == "archived"))
    if filters.state in ("ready", "needs_recheck"):
        sound = Test.basis.in_(_current_bases(project))
        conditions.append(sound if filters.state == "ready" else ~sound)
    return conditions


def _current_bases(project: ProjectView) -> list[str]:
    used = Test.select(Test.apps).where(Test.project == project.id).distinct()
    return [_basis(project.data, test.apps) for test in used]


def _views(project: ProjectView, query: Any) -> list[Listed]:
    return [_view(project, _Row(*row)) for row in plain_rows(query)]


def _view(project: ProjectView, test: _Row) -> Listed:
    draft = unpack(Draft, test.draft)
    stale = test.basis != _basis(project.data, test.apps)
    return Listed(
        id=test.id,
        project=project.id,
        version=test.version,
        title=draft.title,
        prompt=draft.request,
        kind=draft.kind,
        apps=draft.apps,
        answer_format=draft.answer_format,
        persona=draft.persona,
        faults=len(draft.faults),
        tags=tuple(test.tags.split()),
        needs_recheck=stale,
        no_longer_holds=stale and test.broken is not None,
        archived=bool(test.archived),
        created_at=when(test.created),
    )
