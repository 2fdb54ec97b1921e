"""What can happen in a chat, free of Telegram's formats."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sender:
    id: int
    name: str
    language: str


@dataclass(frozen=True)
class Media:
    kind: str
    album: str | None = None
    seconds: float = 0


@dataclass(frozen=True)
class IncomingMessage:
    chat: int
    message: int | None
    sender: Sender | None
    """None for an anonymous admin or a channel, which nobody can be credited or authorised as."""
    text: str
    topic: int | None = None
    chat_title: str = ""
    command: str | None = None
    """Without its slash. `text` is then what followed it."""
    media: Media | None = None
    """What can be passed on, though not read."""
    unreadable: bool = False
    """It has media, or something such as a contact or a place, which is not passed on."""
    edited: bool = False
    sent_at: int = 0
    """In Unix time, by Telegram's clock. 0 when the message is recalled from the database."""
    reply_to: "IncomingMessage | None" = None

    @property
    def private(self) -> bool:
        return self.chat > 0


@dataclass(frozen=True)
class ButtonPress:
    id: str
    sender: Sender
    chat: int
    message: int | None
    topic: int | None
    action: str
    arguments: list[str]
    """Any client can send any of these, so each action checks what the sender may do."""
    under: IncomingMessage | None
    """The message that the pressed one replied to."""


@dataclass(frozen=True)
class Reachability:
    """A person blocked or unblocked the bot, or a group removed or added it."""

    chat: int
    reachable: bool


@dataclass(frozen=True)
class GroupMoved:
    old: int
    new: int


@dataclass(frozen=True)
class Departure:
    chat: int
    person: int
    removed: bool


ChatEvent = IncomingMessage | ButtonPress | Reachability | GroupMoved | Departure
