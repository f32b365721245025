"""A real deployment for tests: the Procfile's own lines, on SQLite, with or without Redis."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path

import httpx
import pytest

from webapp import sign_in

ROOT = Path(__file__).resolve().parent.parent
PROCFILE = dict(line.split(": ", 1) for line in (ROOT / "Procfile").read_text().splitlines())
_OURS = ("ANSWERKEY_", "ANTHROPIC_", "DATABASE_URL", "REDIS_URL", "PORT")


def clean_environment(**settings):
    """The caller's environment without anything that would point a test at a real service."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_OURS)}
    path = f"{Path(sys.executable).parent}{os.pathsep}{kept['PATH']}"
    return {**kept, "PATH": path, **settings}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(condition, seconds=90):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.03)
    return value


class Deployment:
    key = "test-key-0123456789"
    redis_options = ""

    def __init__(self, redis=True, workers=1, **settings):
        self.redis_program = shutil.which("redis-server") or shutil.which("valkey-server")
        if redis and not self.redis_program:
            pytest.skip("neither redis-server nor valkey-server is on PATH")
        self.home = Path(tempfile.mkdtemp(prefix="ak-"))  # short, for the socket's sake
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.address}"
        self.workers = workers
        self.environment = clean_environment(
            DATABASE_URL=f"sqlite:///{self.home}/answerkey.db",
            REDIS_URL=f"unix://{self.home}/redis.sock" if redis else "",
            SECRET_KEY="not a secret",
            ANSWERKEY_API_KEY=self.key,
            GUNICORN_CMD_ARGS=f"--bind {self.address}",
        )
        self.environment |= settings
        self.processes = []
        headers = {"Authorization": f"Bearer {self.key}"}
        self.api = httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60)

    def __enter__(self):
        if self.environment["REDIS_URL"]:
            self.start_redis()
        assert self.start("release").wait() == 0, self.log
        self.start("web")
        for _ in range(self.workers):
            self.start("worker")
        until(self.is_healthy)
        return self

    def __exit__(self, *error):
        self.api.close()
        for name in ("web", "worker", "redis"):
            self.kill(name)
        shutil.rmtree(self.home)

    @property
    def log(self):
        return (self.home / "log").read_text()

    def start(self, name, command=None):
        with (self.home / "log").open("a") as log:
            process = subprocess.Popen(
                ["sh", "-c", f"exec {command or PROCFILE[name]}"],
                cwd=ROOT,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append((name, process))
        return process

    def start_redis(self):
        options = f"--port 0 --unixsocket {self.home}/redis.sock --save '' --dir {self.home}"
        self.start("redis", f"{self.redis_program} {options} {self.redis_options}")

    def start_another_web(self, command=PROCFILE["web"]):
        """Its URL, once it answers."""
        url = f"http://127.0.0.1:{free_port()}"
        self.start("web", f"{command} --bind {url.removeprefix('http://')}")
        until(lambda: self.status_of(url))
        return url

    def running(self, name):
        return [
            process for each, process in self.processes if each == name and process.poll() is None
        ]

    def kill(self, name, how=signal.SIGKILL):
        for process in self.running(name):
            os.killpg(process.pid, how)
            process.wait()

    def is_healthy(self):
        assert self.running("web"), self.log
        assert self.running("worker"), self.log
        return self.status_of(f"{self.url}/healthz") == 200

    def status_of(self, url):
        try:
            return self.api.get(url).status_code
        except httpx.TransportError:
            return None

    def send(self, method, path, **options):
        """The JSON of a call to the API that must succeed."""
        response = self.api.request(method, path, **options)
        assert response.is_success, response.text
        return response.json()

    def project(self, **fields):
        return self.send("POST", "/projects", json={"name": "Test", **fields})["id"]

    def add(self, project, app, content, name="data.csv", **form):
        """Import text, or the file at a path."""
        if isinstance(content, Path):
            name, content = content.name, content.read_bytes()
        files = {"file": (name, content)}
        return self.send(
            "POST", f"/projects/{project}/data", files=files, data={"app": app, **form}
        )

    def follow(self, job, seconds=90):
        """The job's items, once it is done."""

        def done():
            now = self.send("GET", f"/projects/{job['project']}/jobs/{job['id']}")
            return now if now["status"] == "done" else None

        return until(done, seconds)["items"]

    def write(self, project, *requests, seconds=90):
        job = self.send("POST", f"/projects/{project}/jobs", json={"requests": requests})
        return self.follow(job, seconds)

    def test(self, project, request):
        """The id of a test that must come out ready."""
        (item,) = self.write(project, request)
        assert item["status"] == "ready", item
        return item["test_id"]

    def review(self, project, test):
        return self.send("GET", f"/projects/{project}/tests/{test}/review")

    def run(self, project, test, agent="probe@1", **fields):
        path = f"/projects/{project}/tests/{test}/runs"
        return self.send("POST", path, json={"agent": agent, **fields})

    def rpc(self, run, method, **params):
        """The HTTP response to one MCP request, made with the run's token."""
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = {"Authorization": f"Bearer {run['token']}"}
        return self.api.post(run["mcp_url"], json=message, headers=headers)

    def call(self, run, tool, arguments):
        response = self.rpc(run, "tools/call", name=tool, arguments=arguments)
        return response.json()["result"]["structuredContent"]

    def finish(self, run, **ending):
        """The run, once it has been graded."""
        self.send("POST", f"/runs/{run['id']}/finish", json=ending)
        return self.graded(run["id"])

    def graded(self, id):
        def done():
            run = self.send("GET", f"/runs/{id}")
            return run if run["status"] == "done" else None

        return until(done)

    @cached_property
    def pages(self):
        """A client that is signed in."""
        client = httpx.Client(base_url=self.url, follow_redirects=True, timeout=60)
        client.get("/login", params={"token": sign_in.token(self.environment["SECRET_KEY"])})
        return client
