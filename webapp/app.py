"""The app factory."""

from pathlib import Path

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from jobs import starting
from jobs.settings import secret_key, settings
from store import database
from webapp import api, errors, gateway, health, pages, tracing
from webapp.api import openapi
from webapp.bodies import JsonProvider, Request
from world.reading import MOST_BYTES

ROOT = Path(__file__).resolve().parent.parent


def create_app() -> Flask:
    starting.start()
    app = Flask("answerkey", root_path=str(ROOT))
    app.config.update(SECRET_KEY=secret_key(), MAX_CONTENT_LENGTH=MOST_BYTES + 2**20)
    app.json = JsonProvider(app)
    hops = settings().proxies
    app.wsgi_app = ProxyFix(app.wsgi_app, x_for=hops, x_proto=hops)  # type: ignore[method-assign]
    tracing.install(app)
    app.before_request(database.wake)
    errors.install(app)
    app.register_blueprint(health.blueprint)
    app.register_blueprint(api.blueprint)
    app.register_blueprint(openapi.blueprint)
    app.register_blueprint(gateway.blueprint)
    pages.install(app)
    app.request_class = Request
    return app
