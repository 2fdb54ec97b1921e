"""Keeps sends under Telegram's limits."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple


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
    kept_for_emergencies: int = 3
    """Of a group's minute, so that advice never waits behind a flood of cards."""


class RateLimiter:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._overall: deque[float] = deque(maxlen=limits.overall.sends)
        self._by_chat: dict[int, deque[float]] = {}
        self._held_until: dict[int, float] = {}
        self._tidy_at = 0.0

    def wait(self, chat: int, urgent: bool, now: float) -> float:
        """Returns the seconds until a send to this chat is allowed."""
        limits = self._limits
        sent = self._by_chat.get(chat, deque())
        windows = [(self._overall, limits.overall), (sent, limits.chat)]
        if chat < 0:
            spare = 0 if urgent else limits.kept_for_emergencies
            windows.append((sent, Rate(limits.group.sends - spare, limits.group.seconds)))
        free_at = [times[-rate.sends] + rate.seconds for times, rate in windows if len(times) >= rate.sends]
        return max(now, self._held_until.get(chat, now), *free_at) - now

    def record(self, chat: int, now: float) -> None:
        limits = self._limits
        self._overall.append(now)
        if now >= self._tidy_at:
            self._forget_quiet_chats(now)
        self._by_chat.setdefault(chat, deque(maxlen=max(limits.chat.sends, limits.group.sends))).append(now)

    def hold(self, chat: int, until: float) -> None:
        self._held_until[chat] = until

    def _forget_quiet_chats(self, now: float) -> None:
        span = max(self._limits.chat.seconds, self._limits.group.seconds)
        self._by_chat = {chat: times for chat, times in self._by_chat.items() if times[-1] > now - span}
        self._held_until = {chat: until for chat, until in self._held_until.items() if until > now}
        self._tidy_at = now + span
