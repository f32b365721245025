"""The Google Calendar API."""

from world.apps.calendar.routes import events
from world.rest import google
from world.rest.routes import routes_in

VENDOR = google.vendor(routes_in(events))
