"""A documentation hub, made from Markdown files."""

from world.apps.hub import greeting, reads, sessions
from world.apps.hub.tables import DOCUMENTS, TABLES
from world.tool import App, tools_in

APP = App("hub", "Hub", TABLES, tools_in(greeting, reads, sessions), corpus=DOCUMENTS.name)
