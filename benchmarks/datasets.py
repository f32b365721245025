"""The sample companies in `../shared/samples`: their files, clocks and requests."""

import json
from dataclasses import dataclass
from pathlib import Path

from tests.deployment import Deployment
from world.reading import Upload, read
from world.snapshot import Snapshot
from world.values import Record

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "samples"


@dataclass(frozen=True)
class Sample:
    name: str
    apps: dict[str, str]
    """The app of each table's file."""
    now: str = "2026-03-13T12:00:00Z"
    me: str | None = None

    def file(self, table: str) -> Path:
        return FOLDER / self.name / f"{table}.csv"

    def lines(self) -> list[Record]:
        text = (FOLDER / self.name / "requests.jsonl").read_text(encoding="utf-8")
        return [json.loads(line) for line in text.splitlines()]

    def snapshot(self) -> Snapshot:
        data = Snapshot(self.now, self.me)
        for table, app in self.apps.items():
            file = self.file(table)
            data = read(data, Upload(file.name, file.read_bytes(), app, table)).snapshot
        return data

    def project(self, server: Deployment) -> str:
        project: str = server.project(name=self.name, now=self.now, me=self.me)
        for table, app in self.apps.items():
            server.add(project, app, self.file(table), table=table)
        return project


SUPPORT = Sample("support", {"tickets": "zendesk", "channels": "slack", "orders": "shopify"})
RETAIL = Sample("retail", {"customers": "shopify", "orders": "shopify"})
OFFICE = Sample(
    "office",
    {"events": "calendar", "messages": "gmail", "leads": "salesforce", "tasks": "tasks"},
    now="2023-11-30T00:00:00Z",
    me="sam@atlas.com",
)
