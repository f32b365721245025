"""Making, finding, changing and deleting projects."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import field_validator

from jobs import snapshots
from jobs.inputs import Input, Name, text_up_to
from jobs.packing import when
from jobs.paging import Page, page_of
from jobs.refusals import NotFound
from scenarios import demo
from store.database import transaction
from store.models import Project, new_id
from world.snapshot import Snapshot
from world.values import stamp

Policy = Annotated[str, text_up_to(20_000)]


class NewProject(Input):
    name: Name
    scenario: Literal["demo"] | None = None
    now: str | None = None
    me: Annotated[str, text_up_to(254)] | None = None
    policy: Policy | None = None

    @field_validator("now")
    @classmethod
    def _is_a_time(cls, now: str | None) -> str | None:
        try:
            moment = datetime.fromisoformat(now.strip()) if now else None
            if moment and not 1970 <= moment.year < 3000:
                raise ValueError
        except ValueError:
            raise ValueError("Give a time such as 2026-03-13T12:00:00Z") from None
        return stamp(moment) if moment else None

    @field_validator("me")
    @classmethod
    def _is_an_address(cls, me: str | None) -> str | None:
        if me and "@" not in me.strip(" @"):
            raise ValueError("Give an email address, such as sam@example.com")
        return me.strip() if me else None


class ProjectChange(Input):
    name: Name | None = None
    policy: Policy | None = None


@dataclass(frozen=True)
class ProjectView:
    id: str
    workspace: str
    name: str
    apps: tuple[str, ...]
    now: str
    me: str | None
    policy: str
    snapshot: str
    created_at: str

    @property
    def data(self) -> Snapshot:
        return snapshots.load(self.snapshot)


def create(workspace: str, new: NewProject) -> ProjectView:
    data = demo.build() if new.scenario else Snapshot(stamp(datetime.now(UTC)))
    data = replace(data, now=new.now or data.now, me=new.me or data.me)
    policy = demo.POLICY if new.scenario and new.policy is None else new.policy or ""
    with transaction():
        project = Project.create(
            id=_unused_id(),
            workspace=workspace,
            name=new.name.strip(),
            snapshot=snapshots.name_of(data),
            policy=policy,
        )
        snapshots.save(project.id, data)
    return view(project)


def find(workspace: str, id: str) -> ProjectView:
    """Every other use case takes what this returns, so none can reach another workspace."""
    project = Project.get_or_none(Project.id == id, Project.workspace == workspace)
    if project is None:
        raise NotFound("project", id)
    return view(project)


def listing(workspace: str, cursor: str | None = None) -> Page[ProjectView]:
    mine = Project.select().where(Project.workspace == workspace)
    page: Page[Project] = page_of(mine, cursor, lambda project: project)
    data = snapshots.glance([project.snapshot for project in page.items])
    return Page([view(project, data[project.snapshot]) for project in page.items], page.next)


def change(project: ProjectView, given: ProjectChange) -> ProjectView:
    if values := given.model_dump(exclude_none=True):
        Project.update(values).where(Project.id == project.id).execute()
    return find(project.workspace, project.id)


def delete(project: ProjectView) -> None:
    """With its data, tests, jobs and runs."""
    Project.delete().where(Project.id == project.id).execute()


def lock(project: ProjectView) -> None:
    """Make other transactions that lock this project wait until the current one ends."""
    if not Project.update(name=Project.name).where(Project.id == project.id).execute():
        raise NotFound("project", project.id)


def view(project: Project, data: Snapshot | None = None) -> ProjectView:
    data = data or snapshots.load(project.snapshot)
    return ProjectView(
        id=project.id,
        workspace=project.workspace_id,
        name=project.name,
        apps=data.apps,
        now=data.now,
        me=data.me,
        policy=project.policy,
        snapshot=project.snapshot,
        created_at=when(project.created),
    )


def _unused_id() -> str:
    """Project ids are short enough to type, so two could meet."""
    while Project.get_or_none(Project.id == (id := new_id("p", 3))):
        continue
    return id
