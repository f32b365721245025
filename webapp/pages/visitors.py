"""Who a cookie belongs to, and which workspace they are in. It is checked on every request."""

from dataclasses import dataclass

from flask import current_app, session
from flask_login import current_user, login_user

from jobs import tokens
from jobs.accounts import members, operator, people
from jobs.accounts.members import Seat
from jobs.accounts.people import Account
from jobs.settings import settings
from jobs.workspaces import FIRST

_OPERATOR = "operator"


@dataclass(frozen=True)
class Visitor:
    """Whoever is signed in, as Flask-Login wants them. The operator has no account."""

    account: Account | None
    seats: list[Seat]
    is_active = is_authenticated = True

    @property
    def seat(self) -> Seat | None:
        """In the workspace that they chose; else in their first."""
        chosen = (seat for seat in self.seats if seat.workspace == session.get("workspace"))
        return next(chosen, self.seats[0] if self.seats else None)

    def get_id(self) -> str:
        if self.account:
            return f"{self.account.id} {self.account.stamp}"
        # Changing ANSWERKEY_API_KEY ends the sessions that it may have opened.
        return f"{_OPERATOR} {tokens.digest(f'{current_app.secret_key!r} {settings().api_key}')}"


def load(id: str) -> Visitor | None:
    who = id.partition(" ")[0]
    if who == _OPERATOR:
        visitor = Visitor(None, [operator.seat_in(FIRST)])
    elif account := people.find(who):
        visitor = Visitor(account, members.seats_of(who))
    else:
        return None
    return visitor if visitor.get_id() == id else None


def admit(account: Account | None, workspace: str | None = None) -> None:
    if not current_user.is_authenticated:
        session.clear()  # a stranger may know the CSRF token from before
    session.permanent = True
    login_user(Visitor(account, []))  # the next request loads their seats
    if workspace:
        session["workspace"] = workspace
