"""Direct messages between moderators and patients, and the record of what each recent message became."""

from dataclasses import dataclass
from datetime import datetime

from storage.tables.replies import Written
from storage.tables.table import Row, Table


@dataclass(kw_only=True)
class DirectMessage(Written):
    alert: int | None
    thread: int | None
    sender: int
    from_moderator: bool
    chat: int
    message: int | None
    """None if it was written in the console."""
    sent_at: datetime
    taken_back: bool = False


class DirectMessages(Table[DirectMessage]):
    name = "direct_messages"
    row = DirectMessage

    def at(self, chat: int, message: int | None) -> DirectMessage | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def of_alert(self, alert: int) -> list[DirectMessage]:
        return self._where("alert = ?", alert)

    def of_thread(self, thread: int) -> list[DirectMessage]:
        return self._where("thread = ?", thread)

    def about_questions_since(self, moment: datetime) -> list[DirectMessage]:
        """Returns those that belong to no alert, oldest first."""
        return self._where("alert IS NULL AND NOT taken_back AND sent_at > ?", moment)


@dataclass(kw_only=True)
class HandledMessage(Row):
    chat: int
    message: int
    sender: int | None
    intent: str
    thread: int | None
    reply: int | None
    """The answer that it followed up."""
    digest: str
    """Of all that a reader would see, so that an edit that changes nothing can be told."""
    words_digest: str
    """Of its letters and digits alone."""
    sent_at: int
    """In Unix time, by Telegram's clock."""
    handled_at: datetime


class HandledMessages(Table[HandledMessage]):
    name = "handled_messages"
    row = HandledMessage

    def at(self, chat: int, message: int | None) -> HandledMessage | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def any_after(self, chat: int, message: int) -> bool:
        return self._first("chat = ? AND message > ?", chat, message) is not None

    def latest(self, sender: int, chat: int, count: int) -> list[HandledMessage]:
        return self._where("sender = ? AND chat = ?", sender, chat, order=f"message DESC LIMIT {count:d}")

    def put(self, handled: HandledMessage) -> None:
        self._table.insert(vars(handled) | {"id": None}, replace=True)

    def drop_older(self, moment: datetime) -> None:
        self._database.execute("DELETE FROM handled_messages WHERE handled_at < ?", [moment])
