"""Signing in and out."""

import re
from datetime import timedelta
from urllib.parse import urlsplit, urlunsplit

from flask import Blueprint, Flask, current_app, g, render_template, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, current_user
from flask_wtf.csrf import CSRFError, CSRFProtect
from htmx_flask import request

from jobs.accounts import guessing, keys, people
from jobs.refusals import Unauthorized
from jobs.settings import settings
from webapp import scope, sign_in
from webapp.pages import forms, visitors
from world.refusal import Refusal

blueprint = Blueprint("session", __name__)

_csrf = CSRFProtect()
_OWN_PAGE = re.compile(r"/(?!/)[^\\\x00-\x20\x7f]*")


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        """Not over plain http, where a browser would never send it back."""
        return bool(request.is_secure)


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
    app.session_interface = _Cookies()
    # Templates read `g.visitor`, so that an error's page needs no database.
    LoginManager(app, add_context_processor=False).user_loader(visitors.load)
    app.jinja_env.globals.update(
        open_sign_up=settings().open_sign_up, shortest_password=people.SHORTEST_PASSWORD
    )
    app.register_blueprint(blueprint)


@blueprint.before_request
def recognise() -> None:
    """For a page that a stranger may see."""
    g.visitor = current_user if current_user.is_authenticated else None
    _csrf.protect()


def require_visitor() -> ResponseReturnValue | None:
    if not current_user.is_authenticated:
        return forms.go(url_for("session.login", next=_page_in_view()))
    recognise()
    return None


def require() -> ResponseReturnValue | None:
    """For a page of a workspace."""
    if sent_away := require_visitor():
        return sent_away
    if g.visitor.seat is None:
        return forms.go(url_for("account.show"))
    scope.enter(g.visitor.seat.workspace)
    return None


def address() -> str:
    return request.remote_addr or ""


def credentials() -> tuple[str, str, str]:
    return request.form.get("email", ""), request.form.get("password", ""), address()


@blueprint.app_errorhandler(CSRFError)
def _stale_form(error: Exception) -> ResponseReturnValue:
    message = "That form is out of date, or came from another site."
    refusal = Refusal("stale_form", message, "Go back, reload the page, and send it again.")
    return render_template("refusal.html", refusal=refusal, status=400), 400


@blueprint.get("/login")
def login() -> ResponseReturnValue:
    if sign_in.workspace_of(current_app.config["SECRET_KEY"], request.args.get("token", "")):
        visitors.admit(None)
    elif "token" in request.args and not g.visitor:
        message = "That link has expired, or is for another server."
        return _form(Unauthorized(message, "Get a new one."))
    elif not g.visitor:
        return _form()
    return forms.go(_next_page())


@blueprint.post("/login")
def check() -> ResponseReturnValue:
    try:
        if "key" in request.form:
            _check_key(request.form["key"].strip())
            visitors.admit(None)
        else:
            visitors.admit(people.sign_in(*credentials()))
    except Refusal as refusal:
        return _form(refusal)
    return forms.go(_next_page())


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    session.clear()
    return forms.go(url_for(".login"))


def _check_key(key: str) -> None:
    """A workspace's own keys open only the API, so that one cannot be used to make others."""
    with guessing.limited(address()):
        if not keys.is_operators(key):
            raise Unauthorized("That is not this server's own key.", "Check it, and try again.")


def _form(refusal: Refusal | None = None) -> ResponseReturnValue:
    ways = {"has_accounts": people.anyone(), "has_key": bool(settings().api_key)}
    return forms.render("session/login.html", refusal, **ways)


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
