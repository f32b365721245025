"""A project's tests as they are listed, tagged and archived. No listing holds a key or a check."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from jobs import projects, versions
from jobs.inputs import Input, Text
from jobs.packing import unpack, when
from jobs.paging import Page, page_of
from jobs.projects import ProjectView
from jobs.refusals import NotFound
from scoring.draft import Draft, Kind
from store.models import Project, Test, Version
from world.values import Record, fold

Tag = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[\w.:/-]+$", max_length=40)]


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


def listing(project: ProjectView, filters: Filters) -> Page[Listed]:
    query = _with_drafts(project).where(*_conditions(project, filters))
    return page_of(query, filters.cursor, lambda test: _view(project, test))


def everything(project: ProjectView, filters: Filters) -> list[Listed]:
    query = _with_drafts(project).where(*_conditions(project, filters))
    return [_view(project, test) for test in query.order_by(Test.created, Test.id)]


def find(project: ProjectView, id: str) -> Listed:
    test = _with_drafts(project).where(Test.id == id).first()
    if test is None:
        raise NotFound("test", id)
    return _view(project, test)


def project_of(workspace: str, test: str) -> ProjectView:
    mine = Project.select().join(Test).where(Project.workspace == workspace)
    project = mine.where(Test.id == test).first()
    if project is None:
        raise NotFound("test", test)
    return projects.view(project)


def summary(project: ProjectView) -> Summary:
    def count(state: Any) -> int:
        return int(Test.select().where(*_conditions(project, Filters(state=state))).count())

    tagged = Test.select(Test.tags).where(Test.project == project.id).distinct()
    tags = tuple(sorted({tag for test in tagged for tag in test.tags.split()}))
    return Summary(count("active"), count("needs_recheck"), count("archived"), tags)


def label(test: str, labels: Labels) -> None:
    values = labels.model_dump(exclude_none=True)
    if labels.tags is not None:
        values["tags"] = versions.spaced(tuple(sorted(set(labels.tags))))
    if values:
        Test.update(values).where(Test.id == test).execute()


def _with_drafts(project: ProjectView) -> Any:
    current = (Version.test == Test.id) & (Version.number == Test.version)
    query = Test.select(Test, Version.draft).join(Version, on=current)
    return query.where(Test.project == project.id).objects()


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
    return [versions.basis(project.data, tuple(test.apps.split())) for test in used]


def _view(project: ProjectView, test: Any) -> Listed:
    draft = unpack(Draft, test.draft)
    stale = test.basis != versions.basis(project.data, draft.apps)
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
        archived=test.archived,
        created_at=when(test.created),
    )
