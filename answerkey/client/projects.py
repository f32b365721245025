"""The routes for the workspace, its projects and their data."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Literal

from answerkey.client.transport import Ref, Transport, given, path
from answerkey.shapes import ImportReport, Json, PastImport, Project, Table, Workspace


class Projects(Transport):
    def workspace(self) -> Workspace:
        """Its writer, and how many tests it may still ask for today."""
        return self._get(Workspace, "/workspace")

    def projects(self) -> Iterator[Project]:
        return self._each(Project, "/projects")

    def project(self, project: Ref) -> Project:
        return self._get(Project, path("/projects/{}", project))

    def create_project(
        self,
        name: str,
        scenario: str | None = None,
        *,
        now: str | None = None,
        me: str | None = None,
        policy: str | None = None,
    ) -> Project:
        """Empty, unless `scenario` is "demo"."""
        body = given(name=name, scenario=scenario, now=now, me=me, policy=policy)
        return self._send(Project, "POST", "/projects", body)

    def change_project(
        self, project: Ref, *, name: str | None = None, policy: str | None = None
    ) -> Project:
        body = given(name=name, policy=policy)
        return self._send(Project, "PATCH", path("/projects/{}", project), body)

    def delete_project(self, project: Ref) -> None:
        """With its data, tests and runs."""
        self._send(str, "DELETE", path("/projects/{}", project))

    def tables(self, project: Ref) -> Iterator[Table]:
        return self._each(Table, path("/projects/{}/data", project))

    def records(
        self, project: Ref, table: str, search: str | None = None
    ) -> Iterator[dict[str, Json]]:
        """`table` is named as `tables` names it: "zendesk.tickets"."""
        return self._each(dict, path("/projects/{}/data/{}", project, table), q=search)

    def add_data(
        self,
        project: Ref,
        app: str,
        file: str | PathLike[str] | tuple[str, bytes],
        *,
        table: str | None = None,
        mapping: Mapping[str, str] | None = None,
        replace: bool = False,
        dry_run: bool = False,
        dates: Literal["dmy", "mdy"] | None = None,
        decimal: Literal[".", ","] | None = None,
    ) -> ImportReport:
        """`file` is a path, or a name and its content. `mapping` is from their columns to ours."""
        upload = file if isinstance(file, tuple) else (Path(file).name, Path(file).read_bytes())
        form = given(app=app, table=table, dates=dates, decimal=decimal)
        form |= {"replace": replace, "dry_run": dry_run}
        form["map"] = [f"{theirs}={ours}" for theirs, ours in (mapping or {}).items()]
        route = path("/projects/{}/data", project)
        return self._send(ImportReport, "POST", route, data=form, files={"file": upload})

    def undo_data(self, project: Ref) -> PastImport:
        """Take back the latest import."""
        return self._send(PastImport, "POST", path("/projects/{}/data/undo", project))
