"""Telegram's rate limits."""

import math
from collections import defaultdict, deque

from bot.sandbox.wire import ApiError


class Bucket:
    def __init__(self, per_second: float, burst: int) -> None:
        self._interval = 1 / per_second
        self._burst = burst
        self._full_at = -math.inf

    def wait(self, now: float) -> float:
        return self._full_at - now - (self._burst - 1) * self._interval

    def spend(self, now: float) -> None:
        self._full_at = max(self._full_at, now) + self._interval


class Window:
    def __init__(self, limit: int, seconds: float) -> None:
        self._seconds = seconds
        self._sent: deque[float] = deque(maxlen=limit)

    def wait(self, now: float) -> float:
        return self._sent[0] + self._seconds - now if len(self._sent) == self._sent.maxlen else 0

    def spend(self, now: float) -> None:
        self._sent.append(now)


class FloodLimits:
    def __init__(self) -> None:
        self._overall = Window(limit=30, seconds=1)
        self._chats: defaultdict[int, Bucket] = defaultdict(lambda: Bucket(per_second=1, burst=4))
        self._groups: defaultdict[int, Window] = defaultdict(lambda: Window(limit=20, seconds=60))

    def spend(self, chat_id: int, now: float) -> None:
        limits: list[Bucket | Window] = [self._overall, self._chats[chat_id]]
        if chat_id < 0:
            limits.append(self._groups[chat_id])
        if (wait := max(limit.wait(now) for limit in limits)) > 0:
            raise ApiError.too_many_requests(math.ceil(wait))
        for limit in limits:
            limit.spend(now)
