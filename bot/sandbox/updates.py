"""The queue of updates for the bot."""

import asyncio
from collections import deque
from copy import deepcopy
from itertools import count, islice

from bot.sandbox.wire import ApiError, Json

MAX_BATCH = 100


class UpdateQueue:
    """Updates wait here until the bot confirms them."""

    def __init__(self) -> None:
        self.pending: deque[Json] = deque()
        self.allowed: list[str] = []
        self._ids = count(1)
        self._poll: asyncio.Future[ApiError | None] | None = None

    def allow(self, kinds: list[str] | None) -> None:
        # Leaving the list out keeps the previous one.
        if kinds is not None:
            self.allowed = kinds

    def offer(self, kind: str, payload: Json) -> None:
        if not self.allowed or kind in self.allowed:
            self.push({kind: payload})

    def push(self, update: Json) -> None:
        self.pending.append(deepcopy(update) | {"update_id": next(self._ids)})
        self._wake(None)

    def confirm_before(self, offset: int) -> None:
        """Drops the updates before an offset. A negative offset keeps that many updates from the end."""
        while self.pending and (self.pending[0]["update_id"] < offset or 0 < -offset < len(self.pending)):
            self.pending.popleft()

    def end_poll(self, reason: str) -> None:
        self._wake(ApiError(409, f"Conflict: terminated by {reason}"))

    async def take(self, limit: int, timeout: float | None) -> list[Json]:
        if not self.pending and timeout != 0:
            poll = self._poll = asyncio.get_running_loop().create_future()
            await asyncio.wait([poll], timeout=timeout)
            if poll.done() and (conflict := poll.result()):
                raise conflict
        return list(islice(self.pending, max(1, min(limit, MAX_BATCH))))

    def _wake(self, conflict: ApiError | None) -> None:
        if self._poll:
            self._poll.set_result(conflict)
            self._poll = None
