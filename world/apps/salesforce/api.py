"""The names that Salesforce's API and SOQL give to objects and fields."""

from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.process import extractOne

from world.apps.salesforce.rules import READ_ONLY, split_name
from world.apps.salesforce.tables import CONTACTS, LEADS, TABLES, USERS
from world.refusal import Refusal
from world.schema import Field, Table
from world.snapshot import Snapshot
from world.values import Json, Record, fold, listed

NAME_PARTS = ("first_name", "last_name")
_RENAMED = {"created_at": "CreatedDate", "updated_at": "LastModifiedDate", "stage": "StageName"}


@dataclass(frozen=True)
class ApiField:
    name: str
    field: Field
    part: int | None = None
    """Which part of a person's name it is."""

    def of(self, record: Record) -> Json:
        if self.part is not None:
            return split_name(record["name"])[self.part]
        value = record[self.field.name]
        return ";".join(value) or None if self.field.many else value


def object_name(table: Table) -> str:
    return table.noun.capitalize()


def object_of(snapshot: Snapshot, name: str) -> Table:
    """The table, with the fields that it has learned, of an object such as "Lead"."""
    for table in TABLES:
        if table.noun == name.lower():
            return snapshot.table(table.name)
    fix = f"Use {listed(map(object_name, TABLES), 'or')}."
    raise Refusal("invalid_type", f"sObject type {name!r} is not supported.", fix)


def name_parts(table: Table) -> tuple[str, ...]:
    has_them = table.name in (CONTACTS.name, LEADS.name, USERS.name)
    return tuple(part for part in NAME_PARTS if has_them and part not in table.by_name)


@lru_cache(maxsize=256)
def fields_of(table: Table) -> tuple[ApiField, ...]:
    """A field that was learned from a column is a custom one: `Product_Interest__c`."""
    parts = (ApiField(_camel(n), Field(n), NAME_PARTS.index(n)) for n in name_parts(table))
    return (*(ApiField(_api_name(field), field) for field in table.fields), *parts)


def field_of(table: Table, name: str) -> ApiField:
    fields = fields_of(table)
    for each in fields:
        if each.name.lower() == name.lower():
            return each
    for each in fields:  # a standard field that we lack, such as MobilePhone, was learned too
        if each.field.learned and _camel(each.field.name).lower() == name.lower():
            return ApiField(_camel(each.field.name), each.field)
    names = [each.name for each in fields]
    near = extractOne(name, names, processor=str.lower, score_cutoff=80)
    fix = f"Did you mean {near[0]}?" if near else f"Use {listed(names, 'or')}."
    raise Refusal(
        "invalid_field", f"No such column {name!r} on entity {object_name(table)!r}.", fix
    )


def to_api(table: Table, record: Record) -> Record:
    return {each.name: each.of(record) for each in fields_of(table)}


def from_api(table: Table, body: Record) -> Record:
    """The arguments of a tool that writes, from the fields that a REST client sent."""
    arguments = {}
    for name, value in body.items():
        field = field_of(table, name).field
        if field.name in READ_ONLY:
            message = f"Unable to create/update fields: {name}."
            raise Refusal("read_only_field", message, "Salesforce sets it: leave it out.")
        if isinstance(value, str):
            value = next((each for each in field.choices if fold(each) == fold(value)), value)
            value = value.split(";") if field.many and value else value or None
        arguments[field.name] = value
    return arguments


def _camel(name: str) -> str:
    return "".join(map(str.capitalize, name.split("_")))


def _api_name(field: Field) -> str:
    if field.learned:
        return "_".join(map(str.capitalize, field.name.removesuffix("_c").split("_"))) + "__c"
    return _RENAMED.get(field.name, _camel(field.name))
