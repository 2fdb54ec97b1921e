"""What every use case works with."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bot.happenings import Sender
from bot.language import Catalogues, Translate
from bot.live_engines import LiveEngines
from bot.messages import Message
from bot.policy import Policy
from bot.posting import Posting
from bot.recent import RecentMessages
from storage.people import HelperRole, Person
from storage.threads import Thread


def start_link(bot_username: str, payload: str) -> str:
    return f"https://t.me/{bot_username}?start={payload}"


class Refusal(Exception):
    """Tells the sender why not, in words that are marked for the catalogue. What was already written stays."""


@dataclass
class Relay(Posting):
    engines: LiveEngines
    owner: int | None
    defaults: Policy = field(default_factory=Policy)
    catalogues: Catalogues = field(default_factory=Catalogues)
    bot_username: str = ""
    console_url: str = ""
    hears_group_talk: bool = True
    recent: RecentMessages = field(default_factory=RecentMessages)
    touched: set[int] = field(default_factory=set)
    """Threads whose messages are to be redrawn before the transaction ends."""
    dispatch_due: bool = False

    def __post_init__(self) -> None:
        self.load_policy()

    def load_policy(self) -> None:
        self.policy = replace(self.defaults, **self.store.preferences.all())

    def emergency_number(self, _: Translate) -> str:
        return self.policy.emergency_number or _("your local emergency number")

    def worded(self, message: str, reader: int | Sender | None) -> str:
        """For a message that is marked for the catalogue, and has no blank to fill but the emergency number."""
        _ = self.language_of(reader)
        return _(message).format(emergency=self.emergency_number(_))

    def touch(self, thread: int) -> None:
        self.touched.add(thread)
        self.dispatch_due = True

    def meet(self, sender: Sender) -> Person:
        """Only for people who address the bot: nothing is kept about those who just talk in a group."""
        person = self.store.people.get(sender.id) or self.store.people.add(Person(id=sender.id))
        language = sender.language or person.language
        if (person.name, person.language) != (sender.name, language):
            self.store.people.update(person, name=sender.name, language=language)
        return person

    def role_of(self, person: int) -> HelperRole | None:
        member = self.store.members.of_person(person)
        return member.role if member and member.verified and member.role != "patient" else None

    def may_help(self, person: int, thread: Thread) -> bool:
        role = self.role_of(person)
        return thread.state != "withdrawn" and (role == "doctor" or (role == "peer" and thread.open_to_peers))

    def moderators(self) -> list[int]:
        ids = [self.owner, *(person.id for person in self.store.people.moderators())]
        return list(dict.fromkeys(filter(None, ids)))

    def language_tag(self, who: int | Sender | None) -> str:
        known = self.store.people.get(who.id if isinstance(who, Sender) else who or 0)
        speaker = who if isinstance(who, Sender) and who.language else known
        return (known and known.chosen_language) or (speaker.language if speaker else "")

    def language_of(self, who: int | Sender | None) -> Translate:
        return self.catalogues.translator(self.language_tag(who))

    def link(self, payload: str) -> str:
        return start_link(self.bot_username, payload)

    def tell_moderators(
        self, words: Callable[[Translate], Message | str], kind: str = "note", subject: int | None = None
    ) -> None:
        for moderator in self.moderators():
            self.say(moderator, words(self.language_of(moderator)), kind, subject)
