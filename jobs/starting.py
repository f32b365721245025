"""What every process does first, and what a release does once."""

import logging
import sys

from jobs import projects, workspaces, writing
from jobs.orders import NewTest
from jobs.settings import settings
from scenarios import demo
from store import database


def start() -> None:
    logging.basicConfig(stream=sys.stdout, format="%(levelname)s %(name)s: %(message)s")
    database.connect(settings().database_url)


def release() -> bool:
    """Bring the database up to date, and say whether it is new."""
    start()
    database.migrate()
    return workspaces.ensure_first()


def welcome() -> None:
    """Give a new workspace the demo project and its example requests, outside the daily limit."""
    project = projects.create(
        workspaces.FIRST, projects.NewProject(name=demo.NAME, scenario="demo")
    )
    writing.submit(project, [NewTest(text=text) for text in demo.REQUESTS], counted=False)
