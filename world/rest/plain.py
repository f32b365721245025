"""Plain REST routes, for an app that has no vendor: its tools, by table and verb."""

from world.rest.http import Reply, Trouble, not_served
from world.rest.routes import Vendor, route
from world.rest.visit import Visit
from world.tool import Tool, Verb
from world.values import Record, listed


@route("GET", "/{table}", "APP_list_TABLE")
def _list(visit: Visit, table: str) -> Record:
    return _paged(visit, _tool(visit, table, Verb.LIST))


@route("GET", "/{table}/search", "APP_search_TABLE")
def _search(visit: Visit, table: str) -> Record:
    return _paged(visit, _tool(visit, table, Verb.SEARCH))


@route("GET", "/{table}/{id}", "APP_get_RECORD")
def _get(visit: Visit, table: str, id: str) -> Record:
    return visit.call(_tool(visit, table, Verb.GET), id=id)


@route("POST", "/{table}", "APP_create_RECORD")
def _create(visit: Visit, table: str) -> Reply:
    tool = _tool(visit, table, Verb.CREATE)
    return Reply(visit.call(tool, **visit.body.pick(*tool.parameters)), 201)


@route("PATCH PUT", "/{table}/{id}", "APP_update_RECORD")
def _update(visit: Visit, table: str, id: str) -> Record:
    tool = _tool(visit, table, Verb.UPDATE)
    fields = visit.body.drop_unchanged(visit.copy.get(tool.table, id) or {})
    return visit.call(tool, id=id, **fields.pick(*(n for n in tool.parameters if n != "id")))


@route("DELETE", "/{table}/{id}", "APP_delete_RECORD")
def _delete(visit: Visit, table: str, id: str) -> Reply:
    visit.call(_tool(visit, table, Verb.DELETE), id=id)
    return Reply(status=204)


def _tool(visit: Visit, table: str, verb: Verb) -> Tool:
    tables = {t.table.partition(".")[2]: t for t in visit.tools.values() if t.verb is verb}
    if table not in tables:
        raise not_served(visit.request.line, f"Use the table {listed(tables, 'or')}.")
    return tables[table]


def _paged(visit: Visit, tool: Tool) -> Record:
    page = visit.call(tool, **visit.params.pick(*tool.parameters))
    url = page["next"] and visit.url(visit.request.params | {"cursor": page["next"]})
    return page | {"next_url": url}


def _error(trouble: Trouble) -> Reply:
    return Reply({"error": {"code": trouble.code, "message": trouble.message}}, trouble.status)


VENDOR = Vendor((_list, _search, _get, _create, _update, _delete), _error, {"id": ".+?"})
