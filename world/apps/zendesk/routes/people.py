"""Zendesk's routes for users and organizations."""

from world.apps.zendesk import reads, writes
from world.apps.zendesk.routes.shapes import V2, listing, one, shape
from world.apps.zendesk.tables import ORGANIZATIONS, USERS
from world.lookup import my_id
from world.refusal import Refusal
from world.rest.given import Given
from world.rest.http import Reply, not_served
from world.rest.routes import route
from world.rest.visit import Visit
from world.schema import Table
from world.values import Record

_USER = ("name", "email", "role", "organization_id", "phone")


@route("GET", V2 + "/users[.json]", reads.list_users)
def list_users(visit: Visit, organization_id: str | None = None) -> Record:
    roles = visit.params.texts("role") + visit.params.texts("role[]") or [""]
    asked = (
        visit.every(reads.list_users, role=role or None, organization_id=organization_id)
        for role in dict.fromkeys(roles)
    )
    found = [user for users in asked for user in users]
    found.sort(key=lambda user: visit.copy.position(USERS.name, user["id"]))
    return listing(visit, USERS, found)


members = route("GET", V2 + "/organizations/{id}/users[.json]", reads.list_users)(
    list_users.handler
)


@route("GET", V2 + "/users/search[.json]", reads.search_users)
def search_users(visit: Visit) -> Record:
    return listing(visit, USERS, visit.every(reads.search_users, query=visit.params.need("query")))


@route("GET", V2 + "/users/show_many[.json]", reads.list_users)
def show_many(visit: Visit) -> Record:
    ids = set(visit.params.commas("ids"))
    return listing(visit, USERS, [it for it in visit.every(reads.list_users) if it["id"] in ids])


@route("GET", V2 + "/users/me[.json]", reads.get_user)
def me(visit: Visit) -> Record:
    if id := my_id(visit.copy, USERS):
        return one(visit, USERS, visit.call(reads.get_user, id=id))
    raise Refusal("not_found", "The agent acts for none of the users.", "List the users.")


@route("GET", V2 + "/users/{id}[.json]", reads.get_user)
def get_user(visit: Visit, id: str) -> Record:
    return one(visit, USERS, visit.call(reads.get_user, id=id))


@route("POST", V2 + "/users[.json]", writes.create_user)
def create_user(visit: Visit) -> Reply:
    user = visit.call(writes.create_user, **visit.body.part("user").pick(*_USER))
    return Reply(one(visit, USERS, user), 201)


@route("PUT PATCH", V2 + "/users/{id}[.json]", writes.update_user)
def update_user(visit: Visit, id: str) -> Record:
    values = _changed(visit, USERS, id).pick(*_USER)
    return one(visit, USERS, visit.call(writes.update_user, id=id, **values))


@route("GET", V2 + "/organizations[.json]", reads.list_organizations)
def list_organizations(visit: Visit) -> Record:
    return listing(visit, ORGANIZATIONS, visit.every(reads.list_organizations))


@route("GET", V2 + "/organizations/search[.json]", reads.list_organizations)
def find_organization(visit: Visit) -> Record:
    found = visit.every(reads.list_organizations, name=visit.params.text("name"))
    return listing(visit, ORGANIZATIONS, found)


@route("GET", V2 + "/organizations/{id}[.json]", reads.get_organization)
def get_organization(visit: Visit, id: str) -> Record:
    return one(visit, ORGANIZATIONS, visit.call(reads.get_organization, id=id))


@route("POST", V2 + "/organizations[.json]", writes.create_organization)
def create_organization(visit: Visit) -> Reply:
    values = _organization(visit.body.part("organization"))
    return Reply(one(visit, ORGANIZATIONS, visit.call(writes.create_organization, **values)), 201)


@route("PUT PATCH", V2 + "/organizations/{id}[.json]", writes.update_organization)
def update_organization(visit: Visit, id: str) -> Record:
    values = _organization(_changed(visit, ORGANIZATIONS, id))
    return one(visit, ORGANIZATIONS, visit.call(writes.update_organization, id=id, **values))


def _changed(visit: Visit, table: Table, id: str) -> Given:
    given = visit.body.part(table.noun)
    given.skip("id")
    return given.drop_unchanged(shape(visit, table, visit.copy.need(table.name, id)))


def _organization(given: Given) -> Record:
    domains = given.texts("domain_names")
    if len(domains) > 1:
        raise not_served("an organization with several domain_names", "Give one.")
    domain = {"domain": domains[0] if domains else None} if "domain_names" in given else {}
    return given.pick("name", "notes") | domain
