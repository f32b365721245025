"""Signing in and out."""

import re
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import urlsplit, urlunsplit

from flask import Blueprint, Flask, current_app, render_template, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, current_user, login_user
from flask_wtf.csrf import CSRFError, CSRFProtect
from htmx_flask import request

from jobs import workspaces
from webapp import scope, sign_in
from webapp.pages import forms
from world.refusal import Refusal

blueprint = Blueprint("session", __name__)

_csrf = CSRFProtect()
blueprint.before_request(_csrf.protect)
_OWN_PAGE = re.compile(r"/(?!/)[^\\\x00-\x20\x7f]*")


@dataclass(frozen=True)
class Visitor:
    """Whoever is signed in, as Flask-Login wants them."""

    workspace: str
    is_active = is_authenticated = True

    def get_id(self) -> str:
        return self.workspace


def install(app: Flask) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="answerkey",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,  # or a poll under way could undo signing out
        PERMANENT_SESSION_LIFETIME=timedelta(days=30),
        WTF_CSRF_CHECK_DEFAULT=False,  # only pages take the cookie, and they check for themselves
        WTF_CSRF_TIME_LIMIT=None,
    )
    _csrf.init_app(app)
    LoginManager(app).user_loader(Visitor)
    app.register_blueprint(blueprint)


def require() -> ResponseReturnValue | None:
    if not current_user.is_authenticated:
        return forms.go(url_for("session.login", next=_page_in_view()))
    _csrf.protect()
    scope.enter(current_user.workspace)
    return None


@blueprint.app_errorhandler(CSRFError)
def _stale_form(error: Exception) -> ResponseReturnValue:
    message = "That form is out of date, or came from another site."
    refusal = Refusal("stale_form", message, "Go back, reload the page, and send it again.")
    return render_template("refusal.html", refusal=refusal, status=400), 400


@blueprint.get("/login")
def login() -> ResponseReturnValue:
    workspace = sign_in.workspace_of(
        current_app.config["SECRET_KEY"], request.args.get("token", "")
    )
    if workspace:
        return _admit(workspace)
    if current_user.is_authenticated:
        return forms.go(_next_page())
    if "token" in request.args:
        return _turn_away("That link has expired, or is for another server.", "Get a new one.")
    return render_template("session/login.html")


@blueprint.post("/login")
def login_with_key() -> ResponseReturnValue:
    if workspace := workspaces.for_key(request.form.get("key", "").strip()):
        return _admit(workspace)
    return _turn_away("That API key is not known here.", "Check it, or use a sign-in link.")


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    session.clear()
    return forms.go(url_for(".login"))


def _admit(workspace: str) -> ResponseReturnValue:
    if not current_user.is_authenticated:
        session.clear()  # a stranger may know the CSRF token from before
    session.permanent = True
    login_user(Visitor(workspace))
    return forms.go(_next_page())


def _turn_away(message: str, fix: str) -> ResponseReturnValue:
    return render_template("session/login.html", refusal=Refusal("unauthorized", message, fix)), 401


def _next_page() -> str:
    asked = request.args.get("next", "")
    return asked if _OWN_PAGE.fullmatch(asked) else "/"


def _page_in_view() -> str | None:
    """Where to come back to: for a form or a partial, the page that it was on."""
    whole_page = request.method == "GET" and not request.htmx
    try:
        address = urlsplit(request.url if whole_page else request.referrer or "")
    except ValueError:
        return None
    return urlunsplit(("", "", address.path, address.query, "")) or None
