"""Counts tries within a window that opens at the first of them."""

import time

from store.models import TryCount


def take(subject: str, limit: int, seconds: float) -> float:
    """Zero if the try is allowed, else the seconds to wait. Two callers cannot share the last."""
    now = time.time()
    TryCount.delete().where(TryCount.expires <= now).execute()
    TryCount.insert(subject=subject, expires=now + seconds).on_conflict_ignore().execute()
    one_more = TryCount.update(tries=TryCount.tries + 1)
    if one_more.where(TryCount.subject == subject, TryCount.tries < limit).execute():
        return 0
    expires = TryCount.select(TryCount.expires).where(TryCount.subject == subject).scalar()
    return float(expires - now) if expires else take(subject, limit, seconds)


def give_back(subject: str) -> None:
    one_less = TryCount.update(tries=TryCount.tries - 1)
    one_less.where(TryCount.subject == subject, TryCount.tries > 0).execute()


def forget(subject: str) -> None:
    TryCount.delete().where(TryCount.subject == subject).execute()
