"""One chat as the page shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.sandbox.message import ChatMessage
from bot.sandbox.person import Person
from bot.sandbox.wire import Json
from bot.sandbox.world import Chat, Press


@dataclass
class PendingPress:
    message: ChatMessage
    label: str
    outcome: Press


@dataclass
class Pane:
    """One chat on the page. `people` may type in it. Panes that name the same `column` take turns in it."""

    key: str
    title: str
    subtitle: str
    chat: Chat
    people: Sequence[Person]
    column: str = ""
    presses: list[PendingPress] = field(default_factory=list, init=False)

    def person(self, person_id: int) -> Person:
        for person in self.people:
            if person.id == person_id:
                return person
        raise LookupError("That person cannot type in this chat.")

    def message(self, key: str) -> ChatMessage:
        for message in self.chat.history:
            if message_key(message) == key:
                return message
        raise LookupError("That message is gone.")

    def press(self, person: Person, message: ChatMessage, button: Json) -> None:
        self.presses.append(PendingPress(message, button["text"], person.press_button(message, button)))


def message_key(message: ChatMessage) -> str:
    # An id alone repeats after a supergroup upgrade.
    return f"{message.chat_id}:{message.id}"
