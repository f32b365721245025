"""Northgate's Salesforce: its trade accounts, their deals and cases, and its leads."""

from collections.abc import Iterator

from scenarios.demo.company import Company, ago
from scenarios.demo.people import STAFF, TRADE, address_of
from world.apps.salesforce.rules import outcome
from world.apps.salesforce.tables import (
    ACCOUNTS,
    CASES,
    CONTACTS,
    LEADS,
    OPPORTUNITIES,
    STAGES,
    USERS,
)
from world.apps.shopify.tables import ORDERS
from world.values import Json, Record, money

SELLERS = ("Maya Okafor", "Farah Nasser", "Gideon Marsh")

# None of these is a shopper's, so a name in a request means one person.
_FIRSTS = "Alma Bruno Celeste Dorian Edith Fergus Greta Horace Ilse Jasper Lionel Mabel Orson Petra"
_LASTS = "Ashby Birch Calloway Dunmore Ellery Fairley Goodwin Ivers Kemble Lockhart Mercer Norwood"
_PLACES = (
    "Alder Basalt Coldwater Driftwood Elkhorn Foxglove Juniper Kestrel Larkspur Moraine Osprey"
)
_TRADES = {
    "Lodge": "Hospitality",
    "Academy": "Education",
    "Treks": "Recreation",
    "Supply": "Retail",
}
_DEALS = ("tent fleet", "staff jackets", "rental packs", "summer restock", "headlamp order")
_STAGES = ("Prospecting", "Qualification", "Proposal/Price Quote", "Negotiation/Review")
_NEXT_STEPS = ("Send samples", "Agree on delivery dates", "Confirm quantities", "Call the buyer")
_COMPLAINTS = ("Invoice query on", "Short delivery on", "Damaged carton in", "Copy of invoice for")
PROSPECTS, LEAD_COUNT = 16, 60


def fill(company: Company) -> None:
    dice, titles = company.dice, {name: title for name, title, _ in STAFF}
    for name in SELLERS:
        company.add(USERS, name=name, email=address_of(name), title=titles[name])
    names = iter(dice.shuffled([f"{a} {b}" for a in _FIRSTS.split() for b in _LASTS.split()]))
    firms = dice.shuffled([f"{place} {trade}" for place in _PLACES.split() for trade in _TRADES])
    for name, domain, notes, buyers in TRADE:
        account = _account(company, name, domain, buyers, "Customer - Direct", notes)
        _deals(company, account, ("Closed Won", dice.pick(_STAGES[2:]), dice.pick(_STAGES[:2])))
    for firm in firms[:PROSPECTS]:
        account = _account(company, firm, _domain(firm), (next(names),), "Prospect", None)
        _deals(company, account, (dice.pick((*_STAGES, "Closed Lost")),))
    _leads(company, names, firms[PROSPECTS:])
    _cases(company)


def open_deals(company: Company) -> Iterator[tuple[Record, Record, Record]]:
    """Each with its buyer and its owner."""
    buyers = company.by(CONTACTS, "account_id")
    for deal in company.all(OPPORTUNITIES):
        if not deal["is_closed"]:
            yield deal, buyers[deal["account_id"]], company.get(USERS, deal["owner_id"])


def _domain(firm: str) -> str:
    return f"{firm.lower().replace(' ', '')}.example"


def _owned(company: Company, newest: int, oldest: int, **values: Json) -> Record:
    made = company.dice.past(newest, oldest)
    owner = company.dice.pick(company.all(USERS))["id"]
    times = {"created_at": made, "updated_at": company.dice.after(made, 0, 400)}
    return {"owner_id": owner, **times, **values}


def _account(
    company: Company, name: str, domain: str, buyers: tuple[str, ...], type: str, notes: str | None
) -> Record:
    shared, staff = _owned(company, 160, 700), company.dice.between(4, 120)
    account = company.add(
        ACCOUNTS,
        name=name,
        type=type,
        industry=_TRADES.get(name.split()[-1], "Recreation"),
        website=domain,
        number_of_employees=staff,
        annual_revenue=money(staff * 85_000),
        description=notes,
        **shared,
    )
    for buyer in buyers:
        person = {"name": buyer, "email": address_of(buyer, domain), "title": "Buyer"}
        company.add(CONTACTS, account_id=account["id"], **person, **shared)
    return account


def _deals(company: Company, account: Record, stages: tuple[str, ...]) -> None:
    dice = company.dice
    for stage, what in zip(stages, dice.shuffled(_DEALS), strict=False):
        closed = outcome(stage)["is_closed"]
        company.add(
            OPPORTUNITIES,
            name=f"{account['name']} {what}",
            account_id=account["id"],
            stage=stage,
            amount=money(dice.between(8, 120) * 250),
            close_date=ago(dice.between(5, 55) if closed else dice.between(-60, 6), "00:00")[:10],
            probability=STAGES[stage],
            next_step=None if closed else dice.pick(_NEXT_STEPS),
            **outcome(stage),
            **_owned(company, 60, 150, owner_id=account["owner_id"]),
        )


def _leads(company: Company, names: Iterator[str], firms: list[str]) -> None:
    dice = company.dice
    for _ in range(LEAD_COUNT):
        name, firm = next(names), dice.pick(firms)
        picked = {f.name: dice.pick(f.choices) for f in LEADS.fields if f.picklist}
        person = {"name": name, "email": address_of(name, _domain(firm)), "company": firm}
        company.add(LEADS, **person, **picked, **_owned(company, 1, 90))


def _cases(company: Company) -> None:
    dice, buyers = company.dice, company.by(CONTACTS, "email")
    theirs = [order for order in company.all(ORDERS) if order["email"] in buyers]
    shipped = [order for order in theirs if order["fulfillment_status"] == "fulfilled"]
    for number, order in enumerate(shipped[-24:], 1001):
        buyer, opened = buyers[order["email"]], dice.after(order["created_at"], 72, 200)
        picked = {f.name: dice.pick(f.choices) for f in CASES.fields if f.picklist}
        company.add(
            CASES,
            subject=f"{dice.pick(_COMPLAINTS)} {order['name']}",
            case_number=f"{number:08}",
            account_id=buyer["account_id"],
            contact_id=buyer["id"],
            owner_id=buyer["owner_id"],
            is_closed=picked["status"] == "Closed",
            created_at=opened,
            updated_at=dice.after(opened, 0, 48),
            **picked,
        )
