"""Who is in a workspace, and in what role. A workspace that has an owner always keeps one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum

from jobs.inputs import Input, Name
from jobs.packing import when
from jobs.refusals import Conflict, Forbidden, NotFound
from store.database import transaction
from store.models import ApiKey, Invitation, Member, Person, Workspace


class Role(StrEnum):
    MEMBER = "member"
    OWNER = "owner"


class Named(Input):
    name: Name


class NewRole(Input):
    role: Role


@dataclass(frozen=True)
class Seat:
    """Someone's place in a workspace. The operator has no account, and acts as an owner."""

    workspace: str
    name: str
    person: str | None = None
    role: Role = Role.OWNER

    @property
    def owns(self) -> bool:
        return self.role is Role.OWNER


@dataclass(frozen=True)
class MemberView:
    id: str
    email: str
    role: Role
    joined_at: str


def seats_of(person: str) -> list[Seat]:
    rows = Member.select(Member, Workspace).join(Workspace).where(Member.person == person)
    return [
        Seat(row.workspace_id, row.workspace.name, person, Role(row.role))
        for row in rows.order_by(Member.created)
    ]


def listing(workspace: str) -> list[MemberView]:
    rows = Member.select(Member, Person).join(Person).where(Member.workspace == workspace)
    return [
        MemberView(row.person_id, row.person.email, Role(row.role), when(row.created))
        for row in rows.order_by(Person.email)
    ]


@contextmanager
def acting(seat: Seat, as_owner: bool) -> Iterator[None]:
    """Changes to one workspace's members take turns, and each sees its maker's role as it is."""
    with transaction():
        Workspace.update(name=Workspace.name).where(Workspace.id == seat.workspace).execute()
        role = _member(seat, seat.person).role if seat.person else Role.OWNER
        if as_owner and role != Role.OWNER:
            raise Forbidden("Only an owner of the workspace can do that.", "Ask one of them.")
        yield


def rename(seat: Seat, given: Named) -> None:
    with acting(seat, as_owner=True):
        Workspace.update(name=given.name).where(Workspace.id == seat.workspace).execute()


def set_role(seat: Seat, person: str, role: Role) -> None:
    with acting(seat, as_owner=True):
        member = _member(seat, person)
        if role is not Role.OWNER:
            _step_down(member)
        member.role = role
        member.save()


def remove(seat: Seat, person: str) -> None:
    """The API keys that they made go too, or they would still have a way in."""
    with acting(seat, as_owner=person != seat.person):
        member = _member(seat, person)
        _step_down(member)
        ApiKey.delete().where(ApiKey.workspace == seat.workspace, ApiKey.maker == person).execute()
        member.delete_instance()


def _step_down(member: Member) -> None:
    workspace, person = member.workspace_id, member.person_id
    owners = Member.select().where(Member.workspace == workspace, Member.role == Role.OWNER)
    if member.role == Role.OWNER and owners.count() == 1:
        message = "A workspace needs an owner, and this is its last."
        raise Conflict("last_owner", message, "Make someone else an owner first.")
    theirs = Invitation.workspace == workspace, Invitation.maker == person
    Invitation.delete().where(*theirs).execute()


def _member(seat: Seat, person: str) -> Member:
    member: Member | None = Member.get_or_none(workspace=seat.workspace, person=person)
    if member is None:
        raise NotFound("member", person)
    return member
