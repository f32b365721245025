"""The app factory."""

from pathlib import Path

from flask import Flask

from jobs import starting
from jobs.settings import BadSetting, settings
from webapp import api, errors, gateway, health, pages
from webapp.bodies import JsonProvider
from world.reading import MOST_BYTES

ROOT = Path(__file__).resolve().parent.parent


def create_app() -> Flask:
    starting.start()
    if not settings().secret_key:
        raise BadSetting("Set SECRET_KEY to a long random string.")
    app = Flask("answerkey", root_path=str(ROOT))
    app.config.update(SECRET_KEY=settings().secret_key, MAX_CONTENT_LENGTH=MOST_BYTES + 2**20)
    app.json = JsonProvider(app)
    errors.install(app)
    app.register_blueprint(health.blueprint)
    app.register_blueprint(api.blueprint)
    app.register_blueprint(gateway.blueprint)
    pages.install(app)
    return app
