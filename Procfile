release: python -m jobs release
web: gunicorn --config python:webapp.serving "webapp.app:create_app()"
worker: python -m jobs worker
