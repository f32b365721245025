"""Zendesk."""

from world.apps.zendesk import reads, writes
from world.apps.zendesk.tables import TABLES
from world.tool import App, tools_in

APP = App("zendesk", "Zendesk", TABLES, tools_in(reads, writes))
