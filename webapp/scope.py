"""Turns the ids in an address into the things that they name, within the caller's workspace."""

from typing import Any

from flask import g, request

from jobs import projects
from jobs.authoring import suite
from jobs.batches import batching
from jobs.runs import runs


def enter(workspace: str) -> None:
    """Views take `project`, `test`, `run` and `batch` already found, so none can skip the check."""
    g.workspace = workspace
    found: dict[str, Any] = request.view_args or {}
    if "project" in found:
        found["project"] = projects.find(workspace, found["project"])
    if "test" in found:
        project = found.get("project") or suite.project_of(workspace, found["test"])
        found["test"] = suite.find(project, found["test"])
    if "run" in found:
        found["run"] = runs.find(workspace, found["run"])
    if "batch" in found:
        found["batch"] = batching.find(workspace, found["batch"])
