"""A person's own page: their workspaces and their password. It needs no workspace."""

from flask import Blueprint, Response, flash, g, request, url_for
from flask.typing import ResponseReturnValue

from jobs.accounts import members, people
from jobs.accounts.members import Seat
from jobs.accounts.people import Account
from jobs.refusals import Forbidden, NotFound
from webapp.pages import forms, session, visitors
from world.refusal import Refusal

blueprint = Blueprint("account", __name__, url_prefix="/account")
blueprint.before_request(session.require_visitor)


@blueprint.get("")
def show(refusal: Refusal | None = None) -> Response:
    return forms.render("account/show.html", refusal, account=_account())


@blueprint.post("/password")
def change_password() -> ResponseReturnValue:
    current, new = request.form.get("current", ""), request.form.get("password", "")
    try:
        visitors.admit(people.change_password(_account(), current, new, session.address()))
    except Refusal as refusal:
        return show(refusal)
    flash("Your password is changed, and you are signed out everywhere else.")
    return forms.go(url_for(".show"))


@blueprint.post("/workspaces/<workspace>/enter")
def switch(workspace: str) -> ResponseReturnValue:
    visitors.admit(_account(), _seat_in(workspace).workspace)
    return forms.go("/")


@blueprint.post("/workspaces/<workspace>/leave")
def leave(workspace: str) -> ResponseReturnValue:
    seat = _seat_in(workspace)
    try:
        members.remove(seat, _account().id)
    except Refusal as refusal:
        return show(refusal)
    flash(f"You have left {seat.name}.")
    return forms.go(url_for(".show"))


def _account() -> Account:
    account: Account | None = g.visitor.account
    if account is None:
        fix = "To have one, make an invitation on the Members page and open it."
        raise Forbidden("You signed in without an account.", fix)
    return account


def _seat_in(workspace: str) -> Seat:
    seats: list[Seat] = g.visitor.seats
    for seat in seats:
        if seat.workspace == workspace:
            return seat
    raise NotFound("workspace", workspace)
