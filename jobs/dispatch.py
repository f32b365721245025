"""Records background work in the database, then tells the workers through Redis."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import cache

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry
from rq import Queue
from rq.serializers import JSONSerializer

from jobs.settings import settings
from store.database import transaction
from store.models import Task

log = logging.getLogger(__name__)

_PERFORM = "jobs.worker.perform"


class Lane(StrEnum):
    """Workers empty the lanes in this order, which is that of their names."""

    AWAITED = "awaited"
    BULK = "bulk"


Owe = Callable[[str, object, Lane], None]


@contextmanager
def owing() -> Iterator[Owe]:
    """A transaction in which tasks can be recorded. Workers hear of them once it commits."""
    made: list[Task] = []

    def owe(name: str, subject: object, lane: Lane) -> None:
        made.append(Task.create(name=name, subject=str(subject), lane=lane))

    with transaction():
        yield owe
    announce(made)


def announce(tasks: Iterable[Task]) -> None:
    """A failure loses nothing: the sweep announces again what nobody has taken."""
    if not settings().redis_url:
        return
    try:
        for task in tasks:
            # The database's lease, not RQ's alarm, decides when a task has been dropped.
            queues()[task.lane].enqueue(
                _PERFORM, task.id, job_timeout=-1, result_ttl=0, failure_ttl=60
            )
    except RedisError as error:
        log.warning("Redis is away (%s); the work is saved, and will be queued again.", error)


@cache
def queues() -> dict[str, Queue]:
    url = settings().redis_url or ""
    redis = Redis.from_url(
        url, socket_connect_timeout=2, socket_timeout=5, retry=Retry(NoBackoff(), 1)
    )
    return {lane: Queue(lane.value, connection=redis, serializer=JSONSerializer) for lane in Lane}
