"""What a use case is given. Each takes the narrowest context that will do, so its signature shows its reach.

`ReadContext` can only look things up and word them. `WriteContext` can also send. `EngineContext`, in
`bot.matching`, can also run the models.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.core.clock import Clock
from bot.core.events import Sender
from bot.core.messenger import Messenger
from bot.core.policy import CommunitySettings, Policy
from bot.core.recent_messages import RecentMessages
from bot.core.roles import Roles
from bot.core.translation import Translator
from engines.departments import Directory
from storage.store import Store
from storage.tables.accounts import Account

THREADS_AT_ONCE = 15
"""The most that a chore or a dispatch changes in one transaction, since every message waits for it."""


@dataclass(frozen=True)
class BotInfo:
    """What the bot learns about itself when it starts."""

    username: str
    console_url: str = ""
    hears_group_talk: bool = True

    def link(self, payload: str) -> str:
        """Returns a link that opens the private chat and sends `/start payload`."""
        return f"https://t.me/{self.username}?start={payload}"


@dataclass
class Changes:
    """What the current transaction has to follow up before it commits."""

    threads: set[int] = field(default_factory=set)
    """Those whose messages are to be brought up to date."""
    people: set[int] = field(default_factory=set)
    """Those whose roles or language may have changed."""
    dispatch_due: bool = False
    """Whether a ping may be owed, or a helper may have become free."""

    def touch(self, thread: int) -> None:
        self.threads.add(thread)
        self.dispatch_due = True


@dataclass(kw_only=True)
class ReadContext:
    store: Store
    clock: Clock
    settings: CommunitySettings
    roles: Roles
    i18n: Translator
    bot: BotInfo
    current_departments: Callable[[], Directory]

    @property
    def policy(self) -> Policy:
        return self.settings.current

    @property
    def departments(self) -> Directory:
        return self.current_departments()


@dataclass(kw_only=True)
class WriteContext(ReadContext):
    messenger: Messenger
    changes: Changes = field(default_factory=Changes)
    recent: RecentMessages = field(default_factory=RecentMessages)
    dispatched: set[tuple[str, int]] = field(default_factory=set)
    """The roles and threads that a dispatch has been through, if it had to leave the rest for another transaction."""

    def register(self, sender: Sender) -> Account:
        """Returns the sender's account, made or refreshed. Those who only talk in a group must not get one."""
        person = self.store.people.get(sender.id) or self.store.people.add(Account(id=sender.id))
        language = sender.language or person.language
        if (person.name, person.language) != (sender.name, language):
            self.store.people.update(person, name=sender.name, language=language)
        return person
