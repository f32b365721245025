"""The kernel in the CLI: `run --acp`, and the checks of `answerkey loop`."""

from answerkey.local import rooms

rooms.expose()
