"""The client: a method for every route of the API."""

from answerkey.client.authoring import Authoring
from answerkey.client.batches import Batches
from answerkey.client.hubs import Hubs
from answerkey.client.loops import Loops
from answerkey.client.projects import Projects
from answerkey.client.runs import Run, Runs

__all__ = ["Client", "Run"]


class Client(Projects, Authoring, Runs, Batches, Hubs, Loops):
    """`Client()` finds its server as the CLI does. Threads may share one."""
