"""The community's settings, and the bot's fixed limits and waits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.core.translation import N_
from storage.store import Store


@dataclass(frozen=True)
class Policy:
    """How the bot behaves. Moderators can set the first group of these."""

    emergency_number: str = ""
    crisis_number: str = ""
    terms: str = ""
    members_only: bool = False
    time_zone: str = "UTC+00:00"
    stages: Sequence[str] = (N_("diagnosis"), N_("treatment"), N_("recovery"), N_("long-term"))
    wave_size: int = 2
    """Doctors, and as many peers."""
    wave_minutes: int = 30
    questions_per_day: int = 10
    retention_days: int = 730
    """0 keeps threads for ever."""
    watched_words: Sequence[str] = ()
    """A peer's answer with any of these waits for review."""
    answer_goal_hours: int = 4
    """The community's own goal for a clinician's answer, which the report measures."""

    waves: int = 3
    open_ping_cap: int = 5
    ping_lifetime: timedelta = timedelta(days=1)
    spread_window: timedelta = timedelta(days=7)
    nearby_departments: int = 3
    sure_from: float = 0.5
    library_wait: timedelta = timedelta(minutes=5)
    """How long pings wait for the asker's tap, when the library has a close match."""
    rejections_allowed: int = 2
    low_score: float = 0.15
    idle_after: timedelta = timedelta(days=7)
    draft_wait: timedelta = timedelta(minutes=10)
    fragment_gap: timedelta = timedelta(seconds=90)
    prompt_wait: timedelta = timedelta(minutes=10)
    """For how long plain text answers the bot's last prompt."""
    exchange_gap: timedelta = timedelta(minutes=30)
    """For how long plain text goes on with the last exchange, when nobody has asked for a reply."""
    reply_wait: timedelta = timedelta(days=1)
    """For how long plain text replies to somebody who is waiting for it."""
    related_from: float = 0.5
    """How alike a message and an open question must be to be taken as one subject."""
    application_wait: timedelta = timedelta(hours=1)
    applications_per_month: int = 3
    offer_cooldown: timedelta = timedelta(minutes=30)
    reminder_gaps: tuple[timedelta, ...] = (*[timedelta(minutes=5)] * 6, timedelta(minutes=30))
    """Between an alert's reminders. The last gap repeats."""
    owner_reminder_gap: timedelta = timedelta(hours=12)
    """How long a taken emergency may be quiet before its moderator is asked whether it is over."""

    @property
    def wave_gap(self) -> timedelta:
        return timedelta(minutes=self.wave_minutes)


class CommunitySettings:
    """The policy in force: the defaults, with what moderators have set."""

    def __init__(self, store: Store, defaults: Policy) -> None:
        self._store = store
        self._defaults = defaults
        self.reload()

    def reload(self) -> None:
        self.current = replace(self._defaults, **self._store.preferences.all())
