"""Drive's routes for files and folders."""

from urllib.parse import quote

from world.apps.drive import reads, writes
from world.apps.drive.routes import uploads
from world.apps.drive.tables import FILES, MIME_TYPES
from world.apps.drive.tree import ROOT, grants, is_mine
from world.refusal import Refusal
from world.rest.given import Given
from world.rest.google import paged, stripped
from world.rest.http import Reply, not_served
from world.rest.routes import route
from world.rest.visit import Visit
from world.trash import held
from world.values import Record

ALL = "[/drive/v3]/files"
ONE = ALL + "/{id}"

_USUAL = "kind,id,name,mimeType"
_SORTS = {"modifiedTime": "updated_at", "createdTime": "created_at", "name": "name"}
_UPLOAD = "[/upload]"


@route("GET", ALL, reads.search_files)
def list_files(visit: Visit) -> Record:
    params = opened(visit, f"kind,nextPageToken,incompleteSearch,files({_USUAL})")
    params.skip("includeItemsFromAllDrives")
    params.choice("spaces", "drive")
    params.choice("corpora", "user", "allDrives")
    orders = [f"{name}{way}" for name in _SORTS for way in (" desc", "", " asc")]
    by, _, way = params.choice("orderBy", *orders).partition(" ")
    every = visit.every(reads.search_files, query=params.text("q") or "")
    size = params.number("pageSize", 100, 1000)
    found, more = paged(visit, FILES, every, size, by=_SORTS[by], descending=way == "desc")
    files = [_shown(visit, file) for file in found]
    return {"kind": "drive#fileList", "incompleteSearch": False, "files": files, **more}


@route("GET", ONE, reads.get_file)
def get_file(visit: Visit, id: str) -> Record | Reply:
    params, file = opened(visit, _USUAL), visit.call(reads.get_file, id=id)
    if params.text("alt") != "media":
        return _shown(visit, file)
    if file["kind"] not in (None, "file"):
        message = "Only files with binary content can be downloaded."
        raise Refusal("insufficient_permissions", message, "Use Export with Docs Editors files.")
    return _content(file, "text/plain")


@route("GET", ONE + "/export", reads.get_file)
def export(visit: Visit, id: str) -> Reply:
    kind = visit.params.choice("mimeType", "text/plain", "text/markdown", "text/csv")
    return _content(visit.call(reads.get_file, id=id), kind)


@route("POST", _UPLOAD + ALL, writes.create_file)
def create_file(visit: Visit) -> Record:
    opened(visit, _USUAL)
    values = uploads.unpack(visit) | _named(visit.body)
    values |= visit.body.pick("description", "starred", mime_type="mimeType")
    values = {"name": "Untitled", "mime_type": MIME_TYPES["file"]} | values
    return _shown(visit, visit.call(writes.create_file, **values))


@route("POST", ONE + "/copy", writes.copy_file)
def copy_file(visit: Visit, id: str) -> Record:
    opened(visit, _USUAL)
    return _shown(visit, visit.call(writes.copy_file, source_id=id, **_named(visit.body)))


@route("PATCH", _UPLOAD + ONE, writes.update_file, writes.trash_file, writes.untrash_file)
def update_file(visit: Visit, id: str) -> Record:
    params, values = opened(visit, _USUAL), uploads.unpack(visit)
    file = held(visit.copy, FILES.name, id) | {"trashed": not visit.copy.get(FILES.name, id)}
    given = visit.body.drop_unchanged(stripped(_shown(visit, file)))
    given.skip("modifiedTime")
    values |= given.pick("name", "description", "starred") | _moved(params, file)
    trashed = given.flag("trashed", file["trashed"])
    if file["trashed"] and not trashed:
        file = visit.call(writes.untrash_file, id=id)
    if values or not (trashed or visit.steps):
        file = visit.call(writes.update_file, id=id, **values)
    return _shown(visit, visit.call(writes.trash_file, id=id) if trashed else file)


@route("DELETE", ONE, writes.delete_file)
def delete_file(visit: Visit, id: str) -> Reply:
    opened(visit, _USUAL)
    visit.call(writes.delete_file, id=id)
    return Reply(status=204)


def opened(visit: Visit, usual_fields: str) -> Given:
    """The parameters. Drive answers with only a few fields, unless it is asked for more."""
    visit.params.values = {"fields": usual_fields} | visit.params.values
    visit.params.skip("supportsAllDrives")
    return visit.params


def _named(given: Given) -> Record:
    parents = given.texts("parents")
    if len(parents) > 1:
        raise _one_parent()
    return given.pick("name") | ({"parent_id": parents[0]} if parents else {})


def _moved(params: Given, file: Record) -> Record:
    now, added = file["parent_id"] or ROOT, params.commas("addParents")
    parents = {now, *added} - (set(params.commas("removeParents")) - set(added))
    if len(parents) > 1:
        raise _one_parent()
    return {} if parents == {now} else {"parent_id": min(parents, default=ROOT)}


def _one_parent() -> Refusal:
    message = "A file can have only one parent."
    return Refusal("insufficient_permissions", message, "To move it, give removeParents too.")


def _content(file: Record, kind: str) -> Reply:
    if file["kind"] in ("folder", "spreadsheet") and not file["text"]:
        raise not_served(f"the content of this {file['kind']}", "List or read it as one instead.")
    return Reply(file["text"] or "", headers={"Content-Type": f"{kind}; charset=utf-8"})


def _shown(visit: Visit, file: Record) -> Record:
    owner, mine = file["owner"] or visit.copy.snapshot.my_address, is_mine(visit.copy, file)
    return {
        "kind": "drive#file",
        **{name: file[name] for name in ("id", "name", "description", "starred", "trashed")},
        **{theirs: file[ours] for theirs, ours in _SORTS.items()},
        "mimeType": file["mime_type"],
        "parents": [file["parent_id"] or ROOT],
        "owners": [{"emailAddress": owner, "displayName": owner, "me": mine}],
        "ownedByMe": mine,
        "shared": bool(grants(visit.copy, file)) or not mine,
        "size": file["text"] and str(len(file["text"].encode())),
        "webViewLink": f"{visit.request.base}/drive/v3/files/{quote(file['id'])}",
    }
