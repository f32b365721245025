"""Drive's routes for sharing."""

from world.apps.drive import reads, sharing
from world.apps.drive.routes.files import ONE, opened
from world.apps.drive.tables import FILES, PERMISSIONS
from world.apps.drive.tree import lineage
from world.refusal import Refusal
from world.rest.google import paged, stripped
from world.rest.http import Reply
from world.rest.routes import route
from world.rest.visit import Visit
from world.values import Record

_ALL = ONE + "/permissions"
_ONE = _ALL + "/{permission}"
_USUAL = "kind,id,type,role"


@route("GET", _ALL, reads.list_permissions)
def list_permissions(visit: Visit, id: str) -> Record:
    """As in Drive, those that a file has from its folders are listed too."""
    params = opened(visit, f"kind,nextPageToken,permissions({_USUAL})")
    line = lineage(visit.copy, visit.copy.need(FILES.name, id))
    every = [it for file in line for it in visit.every(reads.list_permissions, file_id=file["id"])]
    found, more = paged(visit, PERMISSIONS, every, params.number("pageSize", 100, 100), by="id")
    return {"kind": "drive#permissionList", "permissions": [*map(_shown, found)], **more}


@route("GET", _ONE, reads.get_permission)
def get_permission(visit: Visit, id: str, permission: str) -> Record:
    return _shown(visit.call(reads.get_permission, id=_own(visit, id, permission)["id"]))


@route("POST", _ALL, sharing.create_permission)
def create_permission(visit: Visit, id: str) -> Record:
    opened(visit, _USUAL).skip("sendNotificationEmail", "emailMessage")
    values = visit.body.pick("role", "type", "domain", email="emailAddress")
    return _shown(visit.call(sharing.create_permission, file_id=id, **values))


@route("PATCH", _ONE, sharing.update_permission)
def update_permission(visit: Visit, id: str, permission: str) -> Record:
    held = _own(visit, id, permission)
    role = visit.body.drop_unchanged(stripped(_shown(held))).text("role") or held["role"]
    return _shown(visit.call(sharing.update_permission, id=permission, role=role))


@route("DELETE", _ONE, sharing.delete_permission)
def delete_permission(visit: Visit, id: str, permission: str) -> Reply:
    visit.call(sharing.delete_permission, id=_own(visit, id, permission)["id"])
    return Reply(status=204)


def _own(visit: Visit, file_id: str, id: str) -> Record:
    opened(visit, _USUAL)
    permission = visit.copy.need(PERMISSIONS.name, id)
    if permission["file_id"] != file_id:
        message = f"Permission {id} is not this file's own."
        raise Refusal("not_found", message, f"Use it with the file {permission['file_id']}.")
    return permission


def _shown(permission: Record) -> Record:
    same = {name: permission[name] for name in ("id", "type", "role", "domain")}
    who = dict.fromkeys(("emailAddress", "displayName"), permission["email"])
    return {"kind": "drive#permission", **same, **who}
