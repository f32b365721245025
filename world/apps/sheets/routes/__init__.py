"""The Google Sheets API."""

from world.apps.sheets.routes import books, values
from world.rest import google
from world.rest.routes import routes_in

VENDOR = google.vendor(routes_in(books, values), id="[^/:]+", range=".+")
