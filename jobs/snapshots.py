"""Keeps snapshots in the database, and each process's recent ones in memory."""

from collections.abc import Sequence
from functools import lru_cache

from store import blobs
from world import manifest
from world.snapshot import Snapshot


def name_of(snapshot: Snapshot) -> str:
    return manifest.name_of(manifest.describe(snapshot))


def save(project: str, snapshot: Snapshot) -> None:
    contents = {rows.digest: rows.pack for rows in snapshot.tables.values()}
    blobs.put(project, {**contents, name_of(snapshot): manifest.describe(snapshot).encode})


def glance(names: Sequence[str]) -> dict[str, Snapshot]:
    """For a list of projects: in one query, and without crowding out the snapshots in use."""
    manifests = blobs.get_many(names).items()
    return {name: manifest.restore(text.decode(), blobs.get) for name, text in manifests}


@lru_cache(maxsize=16)
def load(name: str) -> Snapshot:
    return manifest.restore(blobs.get(name).decode(), blobs.get)
