"""The API's rate limit, for each person by the clock's minute.

Each process counts in its own memory. With Redis, a thread adds every hundred of a person's requests to a
shared count and brings back the total, so no request ever waits for Redis.
"""

import logging
import threading
import time
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

SHARE_EVERY = 100

logger = logging.getLogger(__name__)


@dataclass
class Tally:
    minute: int
    here: int = 0
    shared: int = 0
    elsewhere: int = 0
    sharing: bool = False


class Counter:
    def __init__(self) -> None:
        self.tallies: dict[int, Tally] = {}
        self.lock = threading.Lock()

    def admit(self, person: int, minute: int, limit: int) -> bool:
        with self.lock:
            tally = self.tallies.get(person)
            if not tally or tally.minute != minute:
                tally = self.tallies[person] = Tally(minute)
            if tally.here + tally.elsewhere >= limit:
                return False
            tally.here += 1
            if settings.REDIS_URL and tally.here % SHARE_EVERY == 0 and not tally.sharing:
                tally.sharing = True
                threading.Thread(target=_share, args=(person, tally), daemon=True).start()
        return True


def _share(person: int, tally: Tally) -> None:
    key, count = f"api-rate:{person}:{tally.minute}", tally.here
    try:
        cache.add(key, 0, 120)
        tally.elsewhere = max(0, cache.incr(key, count - tally.shared) - count)
    except Exception as error:
        # It stays marked as sharing, so a Redis that is down is tried once a minute.
        logger.warning("The API's rate could not be shared: %s", type(error).__name__)
    else:
        tally.shared, tally.sharing = count, False


class RateLimit(BaseThrottle):
    counter = Counter()

    def allow_request(self, request: Request, view: object) -> bool:
        person, limit = request.user.pk, settings.API_REQUESTS_A_MINUTE
        return not (person and limit) or self.counter.admit(person, int(time.time() // 60), limit)

    def wait(self) -> float:
        return 60 - time.time() % 60
