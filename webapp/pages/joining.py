"""The pages for someone who may have no account yet: an invitation, sign-up, a password reset."""

from flask import Blueprint, Response, flash, g, request
from flask.typing import ResponseReturnValue

from jobs.accounts import joining, people
from jobs.accounts.members import Named
from jobs.accounts.people import Account, Newcomer
from webapp.pages import forms, session, visitors
from world.refusal import Refusal

blueprint = Blueprint("joining", __name__)
blueprint.before_request(session.recognise)


@blueprint.get("/join")
def invitation(refusal: Refusal | None = None) -> Response:
    return forms.render("joining/join.html", refusal, invited=joining.invitation(_token()))


@blueprint.post("/join")
def join() -> ResponseReturnValue:
    invited = joining.invitation(_token())
    try:
        account = joining.accept(invited, _who())
    except Refusal as refusal:
        return invitation(refusal)
    visitors.admit(account, invited.workspace)
    flash(f"You have joined {invited.workspace_name}.")
    return forms.go("/")


@blueprint.get("/signup")
def sign_up_form(refusal: Refusal | None = None) -> Response:
    joining.require_sign_up()
    return forms.render("joining/sign_up.html", refusal)


@blueprint.post("/signup")
def sign_up() -> ResponseReturnValue:
    joining.require_sign_up()
    try:
        visitors.admit(*joining.sign_up(Named.of(request.form), _who()))
    except Refusal as refusal:
        return sign_up_form(refusal)
    return forms.go("/")


@blueprint.get("/reset")
def reset_form(refusal: Refusal | None = None) -> Response:
    return forms.render("joining/reset.html", refusal, account=people.resetting(_token()))


@blueprint.post("/reset")
def reset() -> ResponseReturnValue:
    try:
        visitors.admit(people.finish_reset(_token(), request.form.get("password", "")))
    except Refusal as refusal:
        return reset_form(refusal)
    flash("Your password is set, and you are signed out everywhere else.")
    return forms.go("/")


def _token() -> str:
    return request.args.get("token", "")


def _who() -> Account | Newcomer:
    account: Account | None = g.visitor and g.visitor.account
    return account or people.known_or_new(*session.credentials())
