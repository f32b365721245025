"""Files for a Drive: a zip of folders, one document, or a list of files or permissions."""

import hashlib
import html
import re
from pathlib import PurePosixPath
from zipfile import ZipFile

from world.apps.drive.tables import FILES, MIME_TYPES, PERMISSIONS, TABLES, kind_of
from world.reading.documents import grid_of_records
from world.reading.formats import ZIP
from world.reading.grid import Grid, unreadable
from world.reading.layout import Exports, Layout
from world.reading.limits import check_shape, unzip
from world.reading.staging import Staging
from world.reading.text import decode
from world.reading.upload import Upload
from world.refusal import Refusal
from world.snapshot import Snapshot
from world.values import Record, counted

# Not `mimetypes`, whose answers differ between machines.
_TEXTS = {".txt": "text/plain", ".md": "text/markdown", ".csv": "text/csv", ".html": "text/html"}
_TEXTS |= {".tsv": "text/tab-separated-values", ".json": "application/json", "": "text/plain"}
_OTHERS = {".pdf": "application/pdf", ".png": "image/png", ".jpg": "image/jpeg"}
_OTHERS |= {".xlsx": MIME_TYPES["spreadsheet"], ".pptx": MIME_TYPES["presentation"]}
_OTHERS |= {".docx": MIME_TYPES["document"]}


def _open(upload: Upload, snapshot: Snapshot) -> list[Grid] | None:
    """A file is a list of records only if --table, or its name, says so."""
    path = PurePosixPath(upload.name)
    listing = upload.table or path.stem.lower() in (table.short_name for table in TABLES)
    if listing and path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".json", ".jsonl"):
        return None
    if upload.content.startswith(ZIP) and path.suffix.lower() not in _OTHERS:
        records = _unpacked(upload.name, unzip(upload.name, upload.content))
    else:
        records = [_file(PurePosixPath(path.name), upload.content, snapshot.now)]
    if not records:
        raise unreadable(upload.name, "has no files in it", "Zip the folder again.")
    grid = grid_of_records(upload.name, records, table=FILES.name)
    if unread := sum(each.get("text", "") is None for each in records):
        what = "Only text files and Word documents are read"
        grid.warnings.append(f"{what}, so there is no text for {counted(unread, 'file')}.")
    return [grid]


def _unpacked(name: str, archive: ZipFile) -> list[Record]:
    check_shape(name, len(archive.infolist()), 1)
    found: dict[PurePosixPath, Record] = {}
    for member in sorted(archive.infolist(), key=lambda each: each.filename):
        path = PurePosixPath(member.filename.replace("\\", "/").lstrip("/"))
        if not path.parts or any(part.startswith((".", "__MACOSX")) for part in path.parts):
            continue
        if member.flag_bits & 1:
            raise unreadable(name, "is locked", "Zip the folder again, with no password.")
        for folder in [*path.parents[-2::-1], *[path] * member.is_dir()]:
            found.setdefault(folder, _placed(folder) | {"mime_type": MIME_TYPES["folder"]})
        if not member.is_dir():
            year, month, day, *clock = member.date_time
            changed = "{}-{:02}-{:02}T{:02}:{:02}:{:02}Z".format(year, month or 1, day or 1, *clock)
            found[path] = _file(path, archive.read(member), changed)
    return list(found.values())


def _placed(path: PurePosixPath) -> Record:
    """An id follows from the path, so that the same file again is an update."""
    own, parent = (hashlib.sha256(str(p).encode()).hexdigest()[:24] for p in (path, path.parent))
    return {"id": own, "name": path.name, "parent_id": parent if path.parent.name else None}


def _file(path: PurePosixPath, content: bytes, changed: str) -> Record:
    suffix = path.suffix.lower()
    text = None if suffix in _OTHERS.keys() - {".docx"} else _text(path, content)
    usual = "application/octet-stream" if text is None else MIME_TYPES["file"]
    times = {"created_at": changed, "updated_at": changed}
    return (
        _placed(path) | {"mime_type": (_TEXTS | _OTHERS).get(suffix, usual), "text": text} | times
    )


def _text(path: PurePosixPath, content: bytes) -> str | None:
    if content.startswith(ZIP):
        archive = unzip(path.name, content)
        if "word/document.xml" not in archive.namelist():
            return None
        markup = archive.read("word/document.xml").decode(errors="replace")
        pieces = re.findall(r"<w:t(?: [^<>]*)?>([^<]*)|(</w:p>|<w:br/>)|<w:tab/>", markup)
        return html.unescape("".join(text or ("\n" if end else " ") for text, end in pieces))
    try:
        return decode(path.name, content)[0] if content.strip() else ""
    except Refusal:
        return None


def _settle(staging: Staging) -> None:
    files = staging[FILES.name]
    for file in list(files):
        mime = file["mime_type"] or MIME_TYPES[file["kind"] or "document"]
        owner = file["owner"] or staging.start.my_address or None
        files.update(file["id"], {"mime_type": mime, "kind": kind_of(mime), "owner": owner})


EXPORTS = Exports(
    (
        Layout(
            FILES,
            {"Type": "kind", "modifiedTime": "updated_at", "createdTime": "created_at"},
            settle=_settle,
        ),
        Layout(PERMISSIONS, spellings={"role": {"viewer": "reader", "editor": "writer"}}),
    ),
    _open,
)
