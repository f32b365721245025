"""A workspace's own pages: its members and invitations, its API keys, and its status."""

from flask import Blueprint, Response, flash, g, request, url_for
from flask.typing import ResponseReturnValue

from jobs import status, workspaces
from jobs.accounts import joining, keys, members
from jobs.accounts.joining import NewInvitation
from jobs.accounts.members import Named, NewRole
from jobs.refusals import Conflict
from webapp.pages import forms
from world.refusal import Refusal

blueprint = Blueprint("workspace", __name__)


@blueprint.before_request
def _still_in_the_forms_workspace() -> None:
    if request.form.get("workspace", g.workspace) != g.workspace:
        message = "You have changed workspace since that page was shown."
        raise Conflict("other_workspace", message, "Go back, reload it, and send it again.")


@blueprint.get("/members")
def team(refusal: Refusal | None = None, link: str | None = None) -> Response:
    return forms.render(
        "workspace/members.html",
        refusal,
        members=members.listing(g.workspace),
        invitations=joining.open_invitations(g.workspace),
        days=joining.DAYS_VALID,
        link=link,
    )


@blueprint.post("/members/<person>/role")
def set_role(person: str) -> ResponseReturnValue:
    try:
        members.set_role(g.visitor.seat, person, NewRole.of(request.form).role)
    except Conflict as refusal:
        return team(refusal)
    return _done("The role is changed.", ".team")


@blueprint.post("/members/<person>/remove")
def remove(person: str) -> ResponseReturnValue:
    members.remove(g.visitor.seat, person)
    return _done("They are removed, and the API keys that they made are revoked.", ".team")


@blueprint.post("/members")
def invite() -> ResponseReturnValue:
    try:
        token = joining.invite(g.visitor.seat, NewInvitation.of(request.form))
    except Refusal as refusal:
        return team(refusal)
    return team(link=url_for("joining.invitation", token=token, _external=True))


@blueprint.post("/invitations/<invitation>/revoke")
def revoke_invitation(invitation: str) -> ResponseReturnValue:
    joining.revoke(g.visitor.seat, invitation)
    return _done("The invitation is revoked.", ".team")


@blueprint.post("/workspace/name")
def rename() -> ResponseReturnValue:
    try:
        members.rename(g.visitor.seat, Named.of(request.form))
    except Refusal as refusal:
        return team(refusal)
    return _done("The workspace is renamed.", ".team")


@blueprint.get("/keys")
def api_keys(refusal: Refusal | None = None, key: str | None = None) -> Response:
    return forms.render("workspace/keys.html", refusal, keys=keys.listing(g.workspace), key=key)


@blueprint.post("/keys")
def create_key() -> ResponseReturnValue:
    try:
        return api_keys(key=keys.create(g.visitor.seat, Named.of(request.form)))
    except Refusal as refusal:
        return api_keys(refusal)


@blueprint.post("/keys/<key>/revoke")
def revoke_key(key: str) -> ResponseReturnValue:
    keys.revoke(g.visitor.seat, key)
    return _done("The key is revoked.", ".api_keys")


@blueprint.get("/status")
def show_status() -> ResponseReturnValue:
    return forms.render(
        "workspace/status.html",
        status=status.of(g.workspace),
        allowance=workspaces.allowance(g.workspace),
        days=status.FAILURE_DAYS,
    )


def _done(message: str, page: str) -> ResponseReturnValue:
    flash(message)
    return forms.go(url_for(page))
