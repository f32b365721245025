"""Limits wrong tries at signing in. The counts are in the database, so all processes share them."""

import ipaddress
import math
from collections.abc import Iterator
from contextlib import contextmanager

from jobs import tokens
from jobs.refusals import OverLimit
from store import tries
from world.values import counted

WINDOW_SECONDS = 15 * 60
MOST_FOR_ACCOUNT = 10
MOST_FROM_ADDRESS = 50  # a whole office may share one


@contextmanager
def limited(address: str, email: str | None = None) -> Iterator[None]:
    """A try is counted first, so that many at once cannot slip by, and given back if it works."""
    count(address)
    if email is not None:
        _take(_account(email), MOST_FOR_ACCOUNT)
    yield
    tries.give_back(_network(address))
    if email is not None:
        tries.give_back(_account(email))


def count(address: str) -> None:
    _take(_network(address), MOST_FROM_ADDRESS)


def forgive(email: str) -> None:
    tries.forget(_account(email))


def _take(subject: str, limit: int) -> None:
    if wait := math.ceil(tries.take(subject, limit, WINDOW_SECONDS)):
        fix = f"Try again in {counted(math.ceil(wait / 60), 'minute')}."
        raise OverLimit("There have been too many tries.", fix, wait, "too_many_tries")


def _account(email: str) -> str:
    return tokens.digest(f"account {email}")  # people type passwords into the wrong field


def _network(address: str) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        six = ipaddress.IPv6Address(address)
        address = str(six.ipv4_mapped or ipaddress.IPv6Network((int(six), 64), strict=False))
    except ValueError:
        pass
    return tokens.digest(f"address {address}")
