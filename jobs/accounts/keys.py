"""API keys: each is shown once, stored as a digest, and opens one workspace."""

import hmac
import time
from dataclasses import dataclass

from peewee import JOIN

from jobs import tokens
from jobs.accounts import members
from jobs.accounts.members import Named, Seat
from jobs.packing import when
from jobs.refusals import Conflict, NotFound
from jobs.settings import settings
from jobs.workspaces import FIRST
from store.models import ApiKey, Person

NOTED_EVERY_SECONDS = 300  # so that using a key is seldom a write


@dataclass(frozen=True)
class KeyView:
    id: str
    name: str
    ending: str
    maker: str | None
    maker_email: str | None
    created_at: str
    used_at: str | None


def create(seat: Seat, given: Named) -> str:
    key = f"ak_{tokens.new()}"
    with members.acting(seat, as_owner=False):
        if ApiKey.get_or_none(workspace=seat.workspace, name=given.name):
            message = f"There is already a key named {given.name!r}."
            raise Conflict("exists", message, "Choose another name, or revoke that one first.")
        ApiKey.create(
            workspace=seat.workspace,
            maker=seat.person,
            name=given.name,
            token=tokens.digest(key),
            ending=key[-4:],
        )
    return key


def listing(workspace: str) -> list[KeyView]:
    rows = ApiKey.select(ApiKey, Person).join(Person, JOIN.LEFT_OUTER)
    return [
        _view(row) for row in rows.where(ApiKey.workspace == workspace).order_by(-ApiKey.created)
    ]


def revoke(seat: Seat, id: str) -> None:
    """Its maker may, and any owner."""
    key = ApiKey.get_or_none(id=id, workspace=seat.workspace)
    if key is None:
        raise NotFound("API key", id)
    with members.acting(seat, as_owner=key.maker_id != seat.person):
        key.delete_instance()


def is_operators(key: str) -> bool:
    """Whether it is ANSWERKEY_API_KEY."""
    known = settings().api_key
    return bool(known and hmac.compare_digest(tokens.digest(key), tokens.digest(known)))


def workspace_of(key: str) -> str | None:
    if is_operators(key):
        return FIRST
    row, now = ApiKey.get_or_none(token=tokens.digest(key)), time.time()
    if row is None:
        return None
    if now - (row.used or 0) > NOTED_EVERY_SECONDS:
        ApiKey.update(used=now).where(ApiKey.id == row.id).execute()
    return str(row.workspace_id)


def _view(row: ApiKey) -> KeyView:
    email = row.maker.email if row.maker else None
    used = when(row.used) if row.used else None
    return KeyView(row.id, row.name, row.ending, row.maker_id, email, when(row.created), used)
