"""The client: a method for every route of the API."""

from answerkey.client.authoring import Authoring
from answerkey.client.projects import Projects


class Client(Projects, Authoring):
    """`Client()` finds its server as the CLI does. Threads may share one."""
