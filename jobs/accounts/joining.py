"""The two ways into a workspace: an invitation link, and sign-up where the operator allows it."""

import time
from dataclasses import dataclass
from typing import Annotated

from jobs import tokens
from jobs.accounts import members, people
from jobs.accounts.members import Named, Role, Seat
from jobs.accounts.people import Account, Newcomer
from jobs.inputs import Input, text_up_to
from jobs.packing import when
from jobs.refusals import Conflict, DeadLink, Forbidden, NotFound
from jobs.settings import settings
from store.database import transaction
from store.models import Invitation, Member, Workspace

DAYS_VALID = 7


class NewInvitation(Input):
    role: Role = Role.MEMBER
    note: Annotated[str, text_up_to(100)] = ""


@dataclass(frozen=True)
class InvitationView:
    id: str
    workspace: str
    workspace_name: str
    role: Role
    note: str
    expires_at: str


def invite(seat: Seat, given: NewInvitation) -> str:
    """The token for a link that lets one person in."""
    token, now = tokens.new(), time.time()
    with members.acting(seat, as_owner=True):
        lapsed = Invitation.workspace == seat.workspace, Invitation.expires < now
        Invitation.delete().where(*lapsed).execute()
        Invitation.create(
            workspace=seat.workspace,
            maker=seat.person,
            token=tokens.digest(token),
            expires=now + DAYS_VALID * 86_400,
            **given.model_dump(),
        )
    return token


def open_invitations(workspace: str) -> list[InvitationView]:
    return _live(Invitation.workspace == workspace)


def revoke(seat: Seat, id: str) -> None:
    with members.acting(seat, as_owner=True):
        ours = Invitation.id == id, Invitation.workspace == seat.workspace
        if not Invitation.delete().where(*ours).execute():
            raise NotFound("invitation", id)


def invitation(token: str) -> InvitationView:
    if found := _live(Invitation.token == tokens.digest(token)):
        return found[0]
    raise DeadLink("Ask an owner of the workspace for a new one.")


def accept(invited: InvitationView, who: Account | Newcomer) -> Account:
    with members.acting(Seat(invited.workspace, invited.workspace_name), as_owner=False):
        if not Invitation.delete().where(Invitation.id == invited.id).execute():
            raise DeadLink("Ask an owner of the workspace for a new one.")
        account = people.stored(who)
        member = Member.get_or_none(workspace=invited.workspace, person=account.id)
        if member is None:
            Member.create(workspace=invited.workspace, person=account.id, role=invited.role)
        elif (member.role, invited.role) == (Role.MEMBER, Role.OWNER):
            member.role = Role.OWNER
            member.save()
        else:
            message = f"You are already in {invited.workspace_name}."
            raise Conflict("already_in", message, "The link still works for someone else.")
    return account


def require_sign_up() -> None:
    if not settings().open_sign_up:
        fix = "Ask an owner of your team's workspace for an invitation link."
        raise Forbidden("Sign-up is closed on this server.", fix)


def sign_up(given: Named, who: Account | Newcomer) -> tuple[Account, str]:
    """They own a new workspace, whose id comes back. Sign-up never leads into an existing one."""
    require_sign_up()
    with transaction():
        account, workspace = people.stored(who), Workspace.create(name=given.name)
        Member.create(workspace=workspace, person=account.id, role=Role.OWNER)
    return account, workspace.id


def _live(condition: object) -> list[InvitationView]:
    rows = Invitation.select(Invitation, Workspace).join(Workspace).order_by(Invitation.expires)
    return [
        InvitationView(
            row.id,
            row.workspace_id,
            row.workspace.name,
            Role(row.role),
            row.note,
            when(row.expires),
        )
        for row in rows.where(condition, Invitation.expires > time.time())
    ]
