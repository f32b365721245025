"""Turns the ids in an address into the things that they name, within the caller's workspace."""

from typing import Any

from flask import g, request

from jobs import projects, suite


def enter(workspace: str) -> None:
    """Views take `project` and `test` already found, so none can forget whose they must be."""
    g.workspace = workspace
    found: dict[str, Any] = request.view_args or {}
    if "project" in found:
        found["project"] = projects.find(workspace, found["project"])
    if "test" in found:
        project = found.get("project") or suite.project_of(workspace, found["test"])
        found["test"] = suite.find(project, found["test"])
