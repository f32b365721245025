"""Adding a user's file to a project, previewing that, and undoing it."""

from collections.abc import Mapping
from dataclasses import dataclass

from jobs import projects, snapshots
from jobs.packing import when
from jobs.projects import ProjectView
from jobs.refusals import Conflict
from store.database import transaction
from store.models import DataImport, Project
from world.reading import Column, Imported, Upload, read

_MOST_LISTED = 20


@dataclass(frozen=True)
class ImportReport:
    table: str
    added: int
    updated: int
    removed: int
    made: Mapping[str, int]
    warnings: tuple[str, ...]
    columns: tuple[Column, ...]
    targets: tuple[str, ...]
    saved: bool


@dataclass(frozen=True)
class PastImport:
    file: str
    table: str
    added: int
    updated: int
    removed: int
    created_at: str


def add(project: ProjectView, upload: Upload, dry_run: bool = False) -> ImportReport:
    imported = read(project.data, upload)
    while not dry_run and not _keep(project, upload, imported):
        project = projects.find(project.workspace, project.id)  # another import got in first
        imported = read(project.data, upload)
    return ImportReport(
        imported.table,
        imported.added,
        imported.updated,
        imported.removed,
        imported.made,
        imported.warnings,
        imported.columns,
        imported.targets,
        saved=not dry_run,
    )


def undo(project: ProjectView) -> PastImport:
    """Take back the latest import. Tests proved before it need no recheck afterwards."""
    with transaction():
        projects.lock(project)
        latest = _latest(project, 1)
        if not latest:
            raise Conflict(
                "nothing_to_undo", "This project has no import to undo.", "Add a file first."
            )
        Project.update(snapshot=latest[0].snapshot_before).where(Project.id == project.id).execute()
        latest[0].delete_instance()
    return _view(latest[0])


def history(project: ProjectView) -> list[PastImport]:
    return [_view(each) for each in _latest(project, _MOST_LISTED)]


def _keep(project: ProjectView, upload: Upload, imported: Imported) -> bool:
    update = Project.update(snapshot=snapshots.name_of(imported.snapshot))
    with transaction():
        if not update.where(
            Project.id == project.id, Project.snapshot == project.snapshot
        ).execute():
            return False
        snapshots.save(project.id, imported.snapshot)
        DataImport.create(
            project=project.id,
            file=upload.name.replace("\0", ""),
            table=imported.table,
            added=imported.added,
            updated=imported.updated,
            removed=imported.removed,
            snapshot_before=project.snapshot,
        )
    return True


def _latest(project: ProjectView, most: int) -> list[DataImport]:
    made = DataImport.select().where(DataImport.project == project.id)
    return list(made.order_by(DataImport.id.desc()).limit(most))


def _view(row: DataImport) -> PastImport:
    return PastImport(row.file, row.table, row.added, row.updated, row.removed, when(row.created))
