"""Says so when no worker is alive: on each page, and in a header on each answer to a poll."""

from flask import Response, g

from store import tasks


def look() -> None:
    g.no_worker = not tasks.live_workers()


def tell(response: Response) -> Response:
    if "no_worker" in g:
        response.headers["Answerkey-Workers"] = "none" if g.no_worker else "alive"
    return response
