"""Runs a command, and ends all that it started once it exits, or once the lifeline closes.

`python -IS warden.py LIFELINE COMMAND...`. The lifeline is a pipe whose other end the kernel holds,
so it closes even when the kernel is killed. Each import here delays every agent's start.
"""

import _thread
import os
import sys

_SIGKILL, _SIGPIPE = 9, 13
_SET_CHILD_SUBREAPER = 36
_CANNOT_START = 127


def main(lifeline: int, command: list[str]) -> int:
    os.set_inheritable(lifeline, False)
    try:
        agent = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=[_SIGPIPE])
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return _CANNOT_START
    _adopt_orphans()
    os.close(0)
    os.close(1)
    _thread.start_new_thread(_hold_on, (lifeline, agent))
    while (ended := os.wait())[0] != agent:
        continue
    _kill(-agent)
    _end_orphans()
    status = os.waitstatus_to_exitcode(ended[1])
    return status if status >= 0 else 128 - status


def _adopt_orphans() -> None:
    """So that a process which left the agent's group is still found. Only Linux can."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _hold_on(lifeline: int, agent: int) -> None:
    os.read(lifeline, 1)
    _kill(agent)


def _end_orphans() -> None:
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
                    if _parent_of(name) == os.getpid():
                        _kill(int(name))
                os.wait()
    except ChildProcessError:
        return


def _parent_of(process: str) -> int | None:
    try:
        with open(f"/proc/{process}/stat", "rb") as stat:  # noqa: PTH123
            return int(stat.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        return None


def _kill(process: int) -> None:
    try:
        os.kill(process, _SIGKILL)
    except OSError:
        return


if __name__ == "__main__":
    os._exit(main(int(sys.argv[1]), sys.argv[2:]))
