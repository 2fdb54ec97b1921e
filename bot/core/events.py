"""What can happen in a chat, free of Telegram's formats."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from storage.rich_text import RichText, Run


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
    file: str = ""
    """Telegram's lasting id of the file."""
    download_id: str = ""

    @property
    def is_speech(self) -> bool:
        return self.kind in ("voice", "video_note")


@dataclass(frozen=True)
class IncomingMessage:
    chat: int
    message: int | None
    sender: Sender | None
    """None for an anonymous admin or a channel, which nobody can be credited or authorised as."""
    text: str
    """In the plain form that `RichText` describes."""
    topic: int | None = None
    chat_title: str = ""
    command: str | None = None
    """Without its slash. `text` is then what followed it."""
    media: Media | None = None
    """What can be passed on, though not read."""
    recording: Media | None = None
    """A voice or video note whose words are in `text`. It goes wherever they go, and they count as typed."""
    unheard: bool = False
    """Its media is a recording in which the bot made out no words."""
    personal_media: Media | None = None
    """A contact, a place or a sticker, which only a direct message carries."""
    unreadable: bool = False
    """It has something other than text, whether or not that can be passed on."""
    formatting: Sequence[Run] = ()
    quotation: RichText = field(default_factory=RichText)
    """The words of another message that it quotes."""
    replies_elsewhere: bool = False
    """It replies to a message of another chat, which the bot has not seen."""
    forwarded: bool = False
    buttons: Sequence[str] = ()
    """The actions of its buttons, if it is one of the bot's own."""
    from_bot: bool = False
    edited_at: int = 0
    """In Unix time, if this is news of an edit."""
    sent_at: int = 0
    """In Unix time, by Telegram's clock. 0 when the message is recalled from the database."""
    reply_to: "IncomingMessage | None" = None

    @property
    def private(self) -> bool:
        return self.chat > 0

    @property
    def person(self) -> int | None:
        return self.sender.id if self.sender else None

    @property
    def edited(self) -> bool:
        return self.edited_at > 0

    @property
    def content(self) -> RichText:
        """Its words as they are passed on. Those that the sender quoted or forwarded are marked as another's."""
        own = RichText(self.text, self.formatting)
        return RichText.join([self.quotation.quoted(), own.quoted("↪️ ") if self.forwarded else own])

    @property
    def attached(self) -> Media | None:
        return self.media or self.recording

    def with_transcript(self, spoken: RichText) -> "IncomingMessage":
        """Returns the same message with its recording's words after any caption."""
        if not spoken.text:
            return replace(self, unheard=True)
        whole = RichText.join([RichText(self.text, self.formatting), spoken])
        return replace(self, text=whole.text, formatting=whole.runs, media=None, recording=self.media, unreadable=False)

    def saying(self, content: RichText) -> "IncomingMessage":
        """Returns the same message with other words."""
        return replace(self, text=content.text, formatting=content.runs, quotation=RichText(), forwarded=False)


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
