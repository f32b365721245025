"""The Google Drive API."""

from world.apps.drive.routes import files, permissions
from world.rest import google
from world.rest.routes import routes_in

VENDOR = google.vendor(routes_in(files, permissions))
