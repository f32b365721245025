"""Salesforce's routes for one record, and for what its objects are made of."""

from world.apps.salesforce import api
from world.apps.salesforce.routes import shapes
from world.apps.salesforce.routes.shapes import DATA
from world.apps.salesforce.rules import READ_ONLY
from world.apps.salesforce.tables import TABLES
from world.refusal import Refusal
from world.rest.http import Reply, not_served
from world.rest.routes import route
from world.rest.visit import Visit
from world.schema import Table, Type
from world.tool import Tool, Verb
from world.values import Record

_OBJECT = DATA + "/sobjects/{object}"
_TYPES = {
    Type.LINK: "reference",
    Type.TEXT: "string",
    Type.PROSE: "textarea",
    Type.CHOICE: "picklist",
    Type.MONEY: "currency",
    Type.INTEGER: "int",
    Type.NUMBER: "double",
    Type.TIME: "datetime",
}


@route("GET", DATA + "/sobjects")
def list_objects(visit: Visit) -> Record:
    return {"encoding": "UTF-8", "sobjects": [_about(table) for table in TABLES]}


@route("GET", _OBJECT + "/describe")
def describe(visit: Visit, name: str) -> Record:
    table = _table(visit, name)
    return _about(table) | {"fields": [_field(visit, each) for each in api.fields_of(table)]}


@route("GET", _OBJECT + "/{id}", "salesforce_get_OBJECT")
def get(visit: Visit, name: str, id: str) -> Record:
    table = _table(visit, name)
    shown = shapes.shown(visit, table, visit.call(_tool(visit, table, Verb.GET), id=id))
    asked = {api.field_of(table, each).field for each in visit.params.commas("fields")}
    kept = {"attributes", "Id", *(f.name for f in api.fields_of(table) if f.field in asked)}
    return {field: value for field, value in shown.items() if not asked or field in kept}


@route("POST", _OBJECT, "salesforce_create_OBJECT")
def create(visit: Visit, name: str) -> Reply:
    table = _table(visit, name)
    made = visit.call(_tool(visit, table, Verb.CREATE), **_values(visit, table))
    return Reply({"id": made["id"], "success": True, "errors": []}, 201)


@route("PATCH", _OBJECT + "/{id}", "salesforce_update_OBJECT")
def update(visit: Visit, name: str, id: str) -> Reply:
    table = _table(visit, name)
    visit.body.drop_unchanged(shapes.shown(visit, table, visit.copy.need(table.name, id)))
    visit.call(_tool(visit, table, Verb.UPDATE), id=id, **_values(visit, table))
    return Reply(status=204)


@route("DELETE", _OBJECT + "/{id}", "salesforce_delete_OBJECT")
def delete(visit: Visit, name: str, id: str) -> Reply:
    visit.call(_tool(visit, _table(visit, name), Verb.DELETE), id=id)
    return Reply(status=204)


def _table(visit: Visit, name: str) -> Table:
    try:
        return api.object_of(visit.copy.snapshot, name)
    except Refusal as refusal:
        raise not_served(f"the object {name[:80]}", refusal.fix) from None


def _tool(visit: Visit, table: Table, verb: Verb) -> Tool:
    for tool in visit.tools.values():
        if (tool.table, tool.verb) == (table.name, verb):
            return tool
    raise not_served(f"changes to {table.plural}", "They can only be read.")


def _values(visit: Visit, table: Table) -> Record:
    given = visit.body.pick(*visit.body.values)
    return api.from_api(table, {name: new for name, new in given.items() if name != "attributes"})


def _about(table: Table) -> Record:
    name = api.object_name(table)
    return {"name": name, "label": name, "keyPrefix": table.id_prefix, "queryable": True}


def _field(visit: Visit, shown: api.ApiField) -> Record:
    field = shown.field
    linked = [api.object_name(visit.copy.snapshot.table(field.link))] if field.link else []
    return {
        "name": shown.name,
        "label": field.title.title(),
        "type": _TYPES.get(field.type, field.type.value),
        "custom": field.learned,
        **dict.fromkeys(("createable", "updateable"), field.name not in READ_ONLY),
        "picklistValues": [{"value": it, "label": it, "active": True} for it in field.choices],
        "referenceTo": linked,
    }
