"""What only the operator does with workspaces: see them all, make one, and act in any."""

from dataclasses import dataclass

from jobs.accounts import members
from jobs.accounts.members import MemberView, Named, Seat
from store.models import Project, Workspace
from world.refusal import Refusal
from world.values import listed


@dataclass(frozen=True)
class Overview:
    id: str
    name: str
    projects: int
    members: list[MemberView]


def overview() -> list[Overview]:
    return [
        Overview(
            row.id,
            row.name,
            Project.select().where(Project.workspace == row.id).count(),
            members.listing(row.id),
        )
        for row in Workspace.select().order_by(Workspace.created)
    ]


def new_workspace(given: Named) -> Seat:
    return Seat(Workspace.create(name=given.name).id, given.name)


def seat_in(workspace: str | None) -> Seat:
    """By its id or its name. With neither, the only workspace that there is."""
    every = Workspace.select().order_by(Workspace.created)
    if workspace is None:
        rows = list(every)
    else:
        rows = list(
            every.where(Workspace.id == workspace) or every.where(Workspace.name == workspace)
        )
    if not rows:
        fix = "`answerkey admin workspaces` lists them."
        raise Refusal("not_found", f"There is no workspace {workspace!r}.", fix)
    if len(rows) > 1:
        choices = listed((f"{row.id} ({row.name})" for row in rows), "or")
        raise Refusal("ambiguous", "Say which workspace.", f"Give --workspace {choices}.")
    return Seat(rows[0].id, rows[0].name)
