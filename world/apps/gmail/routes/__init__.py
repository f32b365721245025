"""The Gmail API."""

from world.apps.gmail.routes import labels, messages, threads
from world.rest import google
from world.rest.routes import routes_in

VENDOR = google.vendor(routes_in(messages, threads, labels), version="me|[^/@]+@[^/]+")
