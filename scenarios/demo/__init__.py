"""Northgate, an invented outdoor-gear shop, generated from a seed. Each app has a module."""

from scenarios.demo import (
    chat,
    crm,
    documents,
    help_desk,
    mail,
    meetings,
    people,
    shop,
    spreadsheets,
)
from scenarios.demo.company import Company, Dice
from scenarios.demo.texts import CRITERIA, NAME, POLICY, REQUESTS
from world.snapshot import Snapshot

__all__ = ["CRITERIA", "NAME", "POLICY", "REQUESTS", "build"]


def build(seed: int = 1) -> Snapshot:
    """The records that the example requests turn on are the same for every seed."""
    company = Company(seed)
    # Each step reads what those before it made.
    for step in (people, shop, help_desk, chat):
        step.fill(company)
    # With dice of its own, an app can change without changing the others.
    for stream, step in enumerate((crm, spreadsheets, documents, mail, meetings), 1):
        company.dice = Dice(seed * 100 + stream)
        step.fill(company)
    return company.snapshot(me=people.ME)
