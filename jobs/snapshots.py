"""Keeps snapshots in the database, and each process's recent ones in memory."""

from functools import lru_cache

from store import blobs
from world import manifest
from world.snapshot import Snapshot


def name_of(snapshot: Snapshot) -> str:
    return manifest.name_of(manifest.describe(snapshot))


def save(project: str, snapshot: Snapshot) -> None:
    contents = {rows.digest: rows.pack for rows in snapshot.tables.values()}
    blobs.put(project, {**contents, name_of(snapshot): manifest.describe(snapshot).encode})


@lru_cache(maxsize=16)
def load(name: str) -> Snapshot:
    return manifest.restore(blobs.get(name).decode(), blobs.get)
