"""Zendesk's one search, over tickets, users and organizations."""

from world.apps.zendesk import reads
from world.apps.zendesk.routes.shapes import V2, numbered, ordered, page_of, shape
from world.apps.zendesk.search import ORGANIZATION_SEARCH, TICKET_SEARCH, USER_SEARCH
from world.rest.http import not_served
from world.rest.routes import route
from world.rest.visit import Visit
from world.schema import Table
from world.search import Term, tokenize
from world.values import Record

_KINDS = {
    "ticket": (TICKET_SEARCH, reads.search_tickets),
    "user": (USER_SEARCH, reads.search_users),
    "organization": (ORGANIZATION_SEARCH, reads.search_organizations),
}
_TOOLS = [tool for _, tool in _KINDS.values()]


@route("GET", V2 + "/search[.json]", *_TOOLS)
def search(visit: Visit) -> Record:
    by = visit.params.choice("sort_by", "", "created_at", "updated_at", "priority", "status")
    descending = visit.params.choice("sort_order", "desc", "asc") == "desc"
    found = _found(visit)
    every = [
        (table, record)
        for table, records in found
        for record in (ordered(table, records, by, descending) if by in table.by_name else records)
    ]
    part, paging = numbered(visit, len(every))
    for table, _ in found:
        visit.embed(table, [record for its, record in every[part] if its is table])
    visit.results[0] = {"items": [record for _, record in every[part]]}
    return {"results": [_result(visit, *each) for each in every[part]], "facets": None, **paging}


@route("GET", V2 + "/search/count[.json]", *_TOOLS)
def count(visit: Visit) -> Record:
    return {"count": sum(visit.count(table, records) for table, records in _found(visit))}


@route("GET", V2 + "/search/export[.json]", *_TOOLS)
def export(visit: Visit) -> Record:
    visit.params.need("filter[type]")
    visit.params.values = {"page[size]": 100} | visit.params.values
    table, records = _found(visit)[0]
    page, paging = page_of(visit, table, records)
    return {"results": [_result(visit, table, record) for record in page], **paging}


def _found(visit: Visit) -> list[tuple[Table, list[Record]]]:
    """Without a `type:`, every kind of record that has the query's keywords is searched."""
    query = visit.params.need("query")
    terms = [term for term in tokenize(query) if isinstance(term, Term) and term.keyword]
    asked = visit.params.texts("filter[type]")
    asked = asked or [term.value.lower() for term in terms if term.keyword == "type"]
    if unknown := [kind for kind in asked if kind not in _KINDS]:
        raise not_served(f"type:{unknown[0]}", "Use ticket, user or organization.")
    keywords = {term.keyword for term in terms}
    able = [kind for kind, (syntax, _) in _KINDS.items() if keywords <= syntax.keywords.keys()]
    kinds = [_KINDS[kind] for kind in dict.fromkeys(asked or able or ["ticket"])]
    return [(syntax.table, visit.every(tool, query=query)) for syntax, tool in kinds]


def _result(visit: Visit, table: Table, record: Record) -> Record:
    return shape(visit, table, record) | {"result_type": table.noun}
