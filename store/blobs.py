"""Content named by its hash. Each project holds its own, so deleting a project deletes its data."""

from collections.abc import Callable, Mapping, Sequence

from store.models import Blob


def put(project: str, contents: Mapping[str, Callable[[], bytes]]) -> None:
    """Only what the project lacks is asked for its bytes."""
    held = Blob.select(Blob.digest).where(Blob.project == project, Blob.digest.in_(list(contents)))
    for digest in contents.keys() - {blob.digest for blob in held}:
        row = {"project": project, "digest": digest, "content": contents[digest]()}
        Blob.insert(row).on_conflict_ignore().execute()


def get_many(digests: Sequence[str]) -> dict[str, bytes]:
    held = Blob.select(Blob.digest, Blob.content).where(Blob.digest.in_(digests)).distinct()
    return {blob.digest: bytes(blob.content) for blob in held}


def get(digest: str) -> bytes:
    return bytes(Blob.get(Blob.digest == digest).content)
