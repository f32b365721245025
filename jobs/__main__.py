"""`python -m jobs release` and `python -m jobs worker`, as the Procfile runs them."""

import sys

from jobs import starting, worker

match sys.argv[1:]:
    case ["release"]:
        starting.release()
    case ["worker"]:
        worker.main()
    case _:
        sys.exit("Usage: python -m jobs release | worker")
