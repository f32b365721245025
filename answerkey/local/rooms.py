"""Where the other rooms are: inside the installed package, or beside it in a checkout."""

import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
FOLDER = _PACKAGE / "_rooms" if (_PACKAGE / "_rooms").is_dir() else _PACKAGE.parent


def expose() -> None:
    """Let this process import them, ahead of a user's own `jobs` or `store`."""
    sys.path.insert(0, str(FOLDER))


def search_path() -> str:
    """The same for a child, as PYTHONPATH."""
    theirs = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    return os.pathsep.join([str(FOLDER), *(str(Path(each).absolute()) for each in theirs)])
