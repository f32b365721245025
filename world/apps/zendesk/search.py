"""Zendesk's search syntax, for tickets, users and organizations."""

from dataclasses import replace

from world.apps.zendesk.tables import COMMENTS, ORGANIZATIONS, TICKETS, USERS
from world.copy import Copy
from world.keywords import choice, exact, linked, named, ranked, time, words
from world.search import Syntax, Term, Test
from world.values import Record


def _ticket_text(copy: Copy, ticket: Record) -> list[str | None]:
    bodies = [comment["body"] for comment in copy.rows(COMMENTS.name, ticket_id=ticket["id"])]
    return [
        TICKETS.cite(ticket),
        ticket["subject"],
        ticket["description"],
        *ticket["tags"],
        *bodies,
    ]


def _tags(copy: Copy, term: Term) -> Test:
    """Zendesk reads `tags:"a b"` as both tags. An imported tag may itself hold a space."""
    tag = exact("tags")
    whole, parts = tag(copy, term), [tag(copy, replace(term, value=v)) for v in term.value.split()]
    return lambda ticket: whole(ticket) or all(part(ticket) for part in parts)


TICKET_SEARCH = Syntax(
    TICKETS,
    _ticket_text,
    {
        "type": named({"ticket": lambda _: True}),
        "status": ranked(TICKETS, "status"),
        "priority": ranked(TICKETS, "priority"),
        "ticket_type": choice(TICKETS, "type"),
        "assignee": linked("assignee_id", USERS),
        "requester": linked("requester_id", USERS),
        "organization": linked("organization_id", ORGANIZATIONS),
        "tags": _tags,
        "subject": words("subject"),
        "description": words("description"),
        "created": time("created_at"),
        "updated": time("updated_at"),
    },
)

USER_SEARCH = Syntax(
    USERS,
    lambda _, user: [user["name"], user["email"], user["phone"]],
    {
        "type": named({"user": lambda _: True}),
        "name": words("name"),
        "email": exact("email"),
        "phone": exact("phone"),
        "role": choice(USERS, "role"),
        "organization": linked("organization_id", ORGANIZATIONS),
    },
)

ORGANIZATION_SEARCH = Syntax(
    ORGANIZATIONS,
    lambda _, organization: [organization[name] for name in ("name", "domain", "notes")],
    {
        "type": named({"organization": lambda _: True}),
        "name": words("name"),
        "notes": words("notes"),
    },
)
