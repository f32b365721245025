"""Northgate's help desk: tickets about its orders, and the refunds that they did or did not get."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from scenarios.demo import stories
from scenarios.demo.company import Company, Dice, age, ago
from scenarios.demo.people import ETHAN_AGAIN, STAFF, TRADE, address_of
from scenarios.demo.shop import NAMED, refund
from scenarios.demo.standing import STANDING
from scenarios.demo.stories import Story
from world.apps.shopify.tables import CUSTOMERS, LINE_ITEMS, ORDERS
from world.apps.zendesk.tables import COMMENTS, ORGANIZATIONS, TICKETS, USERS
from world.values import Record, money

# For each promise of a refund, the share of it that was then paid.
PROMISES = [Decimal(0)] * 14 + [Decimal(1)] * 20 + [Decimal("0.5")] * 5
DECLINED = 12
EVERYDAY = 170
AGENTS = tuple(name for name, _, role in STAFF if role)
PRIORITIES = ("low", "low", "normal", "normal", "normal", "normal", "high", "high", "urgent")


@dataclass(frozen=True)
class Case:
    customer: Record
    agent: str | None
    status: str
    priority: str | None
    opened: str
    answered: str
    story: Story
    facts: Record = field(default_factory=dict)
    promise: str = ""


def fill(company: Company) -> None:
    organizations = {
        domain: company.add(ORGANIZATIONS, name=name, domain=domain, notes=notes)["id"]
        for name, domain, notes, _ in TRADE
    }
    agents = {
        name: company.add(USERS, name=name, email=address_of(name), role=role)["id"]
        for name, _, role in STAFF
        if role
    }
    requesters: dict[str, Record] = {}
    cases = [*_standing(company), *_about_orders(company)]
    for case in sorted(cases, key=lambda case: case.opened):
        email = case.customer["email"]
        if email not in requesters:
            known = {name: case.customer[name] for name in ("name", "email", "phone")}
            organization = organizations.get(email.partition("@")[2])
            requesters[email] = company.add(USERS, **known, organization_id=organization)
        _open(company, case, requesters[email], agents.get(case.agent or ""))


def _standing(company: Company) -> list[Case]:
    customers = {it["name"]: it for it in company.all(CUSTOMERS) if it["email"] != ETHAN_AGAIN}
    return [
        Case(
            customers[name], agent, status, priority, ago(days, "09:20"), ago(days, "11:05"), story
        )
        for name, agent, status, priority, days, story in STANDING
    ]


def _about_orders(company: Company) -> list[Case]:
    """No order has two tickets, so each promise can be held against its order's refunds."""
    dice, items = company.dice, company.by(LINE_ITEMS, "order_id")
    orders = [
        (order, items[order["id"]])
        for order in dice.shuffled(company.all(ORDERS))
        if (order["financial_status"], order["fulfillment_status"]) == ("paid", "fulfilled")
        and order["email"] not in NAMED
    ]
    cases = [_promise(company, *orders.pop(), share) for share in PROMISES]
    cases += [_case(company, *orders.pop(), dice.pick(stories.DECLINED)) for _ in range(DECLINED)]
    for order, item in orders[:EVERYDAY]:
        case = _case(company, order, item, dice.pick(stories.EVERYDAY))
        unseen = age(case.opened) < 4 and dice.chance(0.4)
        cases.append(replace(case, agent=None, status="new", priority=None) if unseen else case)
    return cases


def _case(company: Company, order: Record, item: Record, story: Story) -> Case:
    dice, customer = company.dice, company.get(CUSTOMERS, order["customer_id"])
    opened = dice.after(order["created_at"], 96, 240)
    facts = {"order": order["name"], "item": item["title"], "name": customer["name"].split()[0]}
    handling = dice.pick(AGENTS), _status(dice, age(opened)), dice.pick(PRIORITIES)
    return Case(customer, *handling, opened, dice.after(opened, 0, 20), story, facts)


def _promise(company: Company, order: Record, item: Record, share_paid: Decimal) -> Case:
    dice = company.dice
    story = dice.pick(stories.GRIEVANCES)
    case = _case(company, order, item, story)
    whole = item["price"] == order["total"] or story.tag == "shipping"
    amount = order["total"] if whole else item["price"]
    if share_paid:
        paid, note = (
            Decimal(money(Decimal(amount) * share_paid)),
            story.subject.format_map(case.facts),
        )
        refund(company, order, paid, note, dice.after(case.answered, 1, 48))
    promise = dice.pick(stories.WHOLE_PROMISES if whole else stories.PART_PROMISES)
    return replace(case, facts=case.facts | {"amount": amount}, promise=promise)


def _status(dice: Dice, days_old: int) -> str:
    if days_old > 35:
        return "closed"
    unsolved = dice.chance(0.7 if days_old < 8 else 0.2)
    return dice.pick(("open", "open", "pending", "pending", "hold")) if unsolved else "solved"


def _open(company: Company, case: Case, requester: Record, agent: str | None) -> None:
    dice, story = company.dice, case.story
    said: list[tuple[str | None, str, bool, str]] = [
        (requester["id"], story.question, True, case.opened)
    ]
    if agent:
        said.append((agent, f"{story.answer} {case.promise}".strip(), True, case.answered))
        later = dice.after(case.answered, 0, 30)
        if case.status in stories.NOTES and dice.chance(0.5):
            said.append((agent, stories.NOTES[case.status], False, later))
        elif (
            case.status not in stories.NOTES and story not in stories.DECLINED and dice.chance(0.4)
        ):
            said.append((requester["id"], dice.pick(stories.THANKS), True, later))
    ticket = company.add(
        TICKETS,
        subject=story.subject.format_map(case.facts),
        description=story.question.format_map(case.facts),
        status=case.status,
        priority=case.priority,
        type=story.type,
        assignee_id=agent,
        requester_id=requester["id"],
        organization_id=requester["organization_id"],
        tags=[story.tag],
        created_at=case.opened,
        updated_at=said[-1][-1],
    )
    for author, text, public, time in said:
        body = text.format_map(case.facts)
        company.add(
            COMMENTS,
            ticket_id=ticket["id"],
            author_id=author,
            body=body,
            public=public,
            created_at=time,
        )
