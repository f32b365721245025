"""A zip of Markdown files, or one such file, as a hub's documents."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from world.apps.hub.tables import DOCUMENTS
from world.reading.documents import grid_of_records
from world.reading.formats import ZIP
from world.reading.grid import Grid, unreadable
from world.reading.layout import Exports
from world.reading.limits import unzip
from world.reading.text import decode
from world.reading.upload import Upload
from world.refusal import Refusal
from world.snapshot import Snapshot
from world.values import Record, counted

_SUFFIXES = (".md", ".markdown", ".mdx")
_BOOT_NAMES = ("boot", "agents", "start-here")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)", re.DOTALL)
_ENTRY = re.compile(r"^(\w+):(.*(?:\n[ \t]*- .*)*)", re.MULTILINE)
_FENCE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)

File = tuple[PurePosixPath, bytes]


def _open_documents(upload: Upload, snapshot: Snapshot) -> list[Grid] | None:
    name = PurePosixPath(upload.name)
    if upload.content.startswith(ZIP) and name.suffix.lower() != ".xlsx":
        source, files = _rooted(name.stem, list(_unzipped(upload)))
    elif name.suffix.lower() in _SUFFIXES:
        source, files = "", [(PurePosixPath(name.name), upload.content)]
    else:
        return None
    warnings = list[str]()
    read = [_document(path, _text(path, held, warnings), source) for path, held in files]
    documents = [each for each in read if each["body"]]
    if not documents:
        raise unreadable(upload.name, "holds no Markdown text", "Give the folder of .md files.")
    if empty := len(read) - len(documents):
        warnings.append(f"Left out, as empty: {counted(empty, 'file')}.")
    grid = grid_of_records(upload.name, documents, table=DOCUMENTS.name)
    grid.warnings.extend(warnings)
    return [grid]


def _unzipped(upload: Upload) -> Iterator[File]:
    archive = unzip(upload.name, upload.content)
    for name in sorted(archive.namelist()):
        path = PurePosixPath(name.replace("\\", "/").lstrip("/"))
        hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
        if path.suffix.lower() in _SUFFIXES and not hidden and not name.endswith("/"):
            try:
                yield path, archive.read(name)
            except RuntimeError:
                raise unreadable(name, "is locked", "Zip it again, with no password.") from None


def _rooted(stem: str, files: list[File]) -> tuple[str, list[File]]:
    """The corpus is named for the one folder that holds it all, else for the zip."""
    tops = {path.parts[0] if len(path.parts) > 1 else "" for path, _ in files}
    if len(tops) == 1 and (top := tops.pop()):
        return top, [(path.relative_to(top), held) for path, held in files]
    return stem, files


def _text(path: PurePosixPath, held: bytes, warnings: list[str]) -> str:
    try:
        text, doubts = decode(str(path), held)
    except Refusal:
        raise unreadable(str(path), "is not text", "Save it as UTF-8, or leave it out.") from None
    warnings += [f"{path} is not plain UTF-8, so check how it reads."] * bool(doubts)
    return text.replace("\r\n", "\n")


def _document(path: PurePosixPath, text: str, source: str) -> Record:
    front = _FRONT_MATTER.match(text)
    entries = _ENTRY.findall(front[1]) if front else []
    told = {name.lower(): value.strip().strip("\"'") for name, value in entries}
    body = text[front.end() if front else 0 :].strip()
    heading = _HEADING.search(_FENCE.sub("", body))
    intents = (each.strip("-[] \t\"'") for each in re.split(r"[,\n]", told.get("intents", "")))
    named_so = len(path.parts) == 1 and path.stem.lower() in _BOOT_NAMES
    return {
        "id": DOCUMENTS.id_prefix + hashlib.sha256(str(path).encode()).hexdigest()[:10],
        "path": str(path),
        "title": told.get("title") or (heading and heading[1].strip("# ")) or path.name,
        **({"source": named} if (named := told.get("source") or source) else {}),
        "intents": list(filter(None, intents)),
        "is_boot": told["boot"].lower() in ("true", "yes") if "boot" in told else named_so,
        "body": body,
    }


EXPORTS = Exports(open=_open_documents)
