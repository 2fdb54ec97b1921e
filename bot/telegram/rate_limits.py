"""Keeps sends under Telegram's limits."""

import contextlib
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from storage.tables.outbox import Priority

OVERALL_MARGIN = 4


class Rate(NamedTuple):
    sends: int
    seconds: float


@dataclass(frozen=True)
class Limits:
    """The bot's own rates of sending.

    A little under Telegram's 1 a second in a chat, 20 a minute in a group and 30 a second in all.
    """

    chat: Rate = Rate(3, 3.1)  # noqa: RUF009
    group: Rate = Rate(20, 62)  # noqa: RUF009
    overall: Rate = Rate(25, 1.1)  # noqa: RUF009
    kept_from: tuple[int, ...] = (0, 3, 5, 5, 8, 14)
    """By priority, the sends of a group's minute that are kept for more pressing messages."""


class RateLimiter:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._overall: deque[float] = deque(maxlen=limits.overall.sends + OVERALL_MARGIN)
        self._by_chat: dict[int, deque[float]] = {}
        self._held_until: dict[tuple[int, bool], float] = {}
        """By chat, and by whether the message is advice."""
        self._tidy_at = 0.0

    def wait(self, chat: int, priority: Priority, now: float) -> float:
        """Returns the seconds until a send to this chat is allowed."""
        limits = self._limits
        sent = self._by_chat.get(chat, deque())
        # Advice may use the margin that the rest leave under Telegram's own limits.
        margin = 1 if priority == Priority.ADVICE else 0
        windows = [
            (self._overall, limits.overall.sends + margin * OVERALL_MARGIN, limits.overall.seconds),
            (sent, limits.chat.sends + margin, limits.chat.seconds),
        ]
        if chat < 0:
            windows.append((sent, limits.group.sends - limits.kept_from[priority], limits.group.seconds))
        free_at = [times[-sends] + seconds for times, sends, seconds in windows if len(times) >= sends]
        return max(now, self._held_until.get((chat, priority == Priority.ADVICE), now), *free_at) - now

    def record(self, chat: int, now: float) -> None:
        limits = self._limits
        self._overall.append(now)
        if now >= self._tidy_at:
            self._forget_quiet_chats(now)
        self._by_chat.setdefault(chat, deque(maxlen=max(limits.chat.sends + 1, limits.group.sends))).append(now)

    def refund(self, chat: int, recorded_at: float) -> None:
        """Forgets a send that Telegram never saw."""
        for times in (self._overall, self._by_chat.get(chat, deque())):
            with contextlib.suppress(ValueError):
                times.remove(recorded_at)

    def hold(self, chat: int, until: float, advice_too: bool = True) -> None:
        for key in {(chat, False), (chat, advice_too)}:
            self._held_until[key] = max(until, self._held_until.get(key, until))

    def _forget_quiet_chats(self, now: float) -> None:
        span = max(self._limits.chat.seconds, self._limits.group.seconds)
        self._by_chat = {chat: times for chat, times in self._by_chat.items() if times and times[-1] > now - span}
        self._held_until = {key: until for key, until in self._held_until.items() if until > now}
        self._tidy_at = now + span
