"""A project's data."""

from typing import Literal

from jobs.data import browsing, importing, long_imports
from jobs.data.browsing import TableView
from jobs.data.importing import ImportReport, PastImport
from jobs.inputs import Input
from jobs.items import JobView
from jobs.paging import Page
from jobs.projects import ProjectView
from webapp import uploads
from webapp.api.routes import Routes
from world.values import Record

blueprint = Routes("data", __name__, url_prefix="/projects/<project>/data")


class DataForm(Input):
    file: bytes
    app: str
    table: str = ""
    """Worked out from the file's name and headers when it is left out."""
    map: tuple[str, ...] = ()
    """Each is THEIRS=OURS, and reads a column as a field."""
    replace: bool = False
    dates: Literal["", "dmy", "mdy"] = ""
    decimal: Literal["", ".", ","] = ""
    dry_run: bool = False
    background: bool = False
    """Have a worker read it, and answer 202 with the job."""


@blueprint.get("")
def tables(project: ProjectView) -> Page[TableView]:
    """List the project's tables."""
    return Page(browsing.tables(project), None)


@blueprint.post("", 200, 202, form=DataForm)
def add(project: ProjectView) -> ImportReport | JobView:
    """Add a file to an app. Its ids stay the records' ids."""
    upload, dry_run = uploads.upload(), uploads.flag("dry_run")
    if uploads.flag("background"):
        return long_imports.submit(project, upload, dry_run)
    return importing.add(project, upload, dry_run)


@blueprint.post("/undo")
def undo(project: ProjectView) -> PastImport:
    """Take back the latest import."""
    return importing.undo(project)


@blueprint.get("/<table>")
def records(
    project: ProjectView, table: str, q: str = "", cursor: str | None = None
) -> Page[Record]:
    """List the records of a table, such as `zendesk.tickets`, that hold every word of `q`."""
    return browsing.records(project, table, q, cursor)
