"""Reads a file into a new snapshot, whole or not at all."""

from world import catalog
from world.reading.choosing import choose_table
from world.reading.formats import open_grids
from world.reading.grid import Grid
from world.reading.layout import Exports, exports_of
from world.reading.links import link_rows
from world.reading.merging import merge
from world.reading.parts import merge_parts
from world.reading.plan import plan_for
from world.reading.removal import remove
from world.reading.staging import Staging
from world.reading.upload import Imported, Upload
from world.rows import Rows
from world.snapshot import Snapshot


def read(snapshot: Snapshot, upload: Upload) -> Imported:
    """The snapshot is not changed, so a preview is a result that is not saved."""
    exports = exports_of(upload.app)
    (grid,) = open_grids(upload, exports)
    return _read_grid(snapshot, upload, grid, exports)


def _read_grid(snapshot: Snapshot, upload: Upload, grid: Grid, exports: Exports) -> Imported:
    app = catalog.shipped()[upload.app]
    snapshot = catalog.extend(
        snapshot, *(Rows(t) for t in app.tables if t.name not in snapshot.tables)
    )
    tables = {name: rows.table for name, rows in snapshot.tables.items()}
    plan = plan_for(grid, upload, choose_table(grid, upload, tables, exports), tables, exports)
    layout, staging = exports.layout(plan.table), Staging(snapshot, plan.table)
    own = staging.own
    entries = merge(plan, link_rows(plan, staging, exports), staging, layout, upload.replace)
    if layout.parts:
        merge_parts(plan, entries, staging, layout.parts.name)
    if upload.replace:
        remove(staging, plan.table.name, {r["id"] for r in own} - {entry.id for entry in entries})
    if layout.settle:
        layout.settle(staging)
    return Imported(
        staging.snapshot(),
        plan.table.name,
        own.added,
        own.updated,
        own.removed,
        {
            name: each.added
            for name, each in staging.tables.items()
            if each is not own and each.added
        },
        (*grid.warnings, *staging.warnings),
        plan.columns(),
        tuple(plan.targets),
    )
