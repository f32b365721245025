"""`python -m jobs release` and `python -m jobs worker`, as the Procfile runs them."""

import sys

from jobs import starting, worker
from store import database

match sys.argv[1:]:
    case ["release"]:
        try:
            starting.release()
        except database.UNAVAILABLE as error:
            sys.exit(f"DATABASE_URL does not answer: {str(error).splitlines()[0]}")
    case ["worker"]:
        worker.main()
    case _:
        sys.exit("Usage: python -m jobs release | worker")
