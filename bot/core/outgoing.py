"""What the bot says. Text is never markup here, and whatever quotes or names a person says whom."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from storage.rich_text import RichText, Run, has_automatic
from storage.tables.library import LibraryEntry
from storage.tables.outbox import Body, Mention, mention
from storage.tables.threads import Thread

PART_LIMIT = 4096


class Line(NamedTuple):
    text: str
    style: Literal["plain", "bold", "italic", "quote"] = "plain"
    runs: Sequence[Run] = ()
    """The same text with its author's formatting, if it has any."""
    mentions: Sequence[Mention] = ()


def bold(text: str) -> Line:
    return Line(text, "bold")


def italic(text: str) -> Line:
    return Line(text, "italic")


def quote(words: str | RichText, of: Mention, *others: Mention) -> Line:
    """Returns somebody's words as a block quote. Erasure finds the message by whom or what they are `of`."""
    content = RichText(words) if isinstance(words, str) else words
    return Line(content.text, "quote", content.runs, (of, *others))


def naming(line: Line | str, whom: Mention, *others: Mention) -> Line:
    """Returns a line that holds somebody's name or a few of their words."""
    return (Line(line) if isinstance(line, str) else line)._replace(mentions=(whom, *others))


def of_person(id: int | None) -> Mention:
    return mention("person", id)


def of_question(thread: Thread) -> Mention:
    return mention("question", thread.question)


def of_approver(entry: LibraryEntry) -> Mention:
    return mention("member", entry.approved_by)


class Button(NamedTuple):
    label: str
    data: str = ""
    url: str = ""
    mentions: Sequence[Mention] = ()


def button(label: str, action: str, *arguments: object) -> Button:
    return Button(label, ":".join(map(str, (action, *arguments))))


def named_button(label: str, whom: Mention, action: str, *arguments: object) -> Button:
    """Returns a button whose label holds somebody's name."""
    return button(label, action, *arguments)._replace(mentions=(whom,))


def preview(text: str, length: int = 160) -> str:
    flat = " ".join(text.split())
    return flat if len(flat) <= length else flat[: length - 1] + "…"


@dataclass(frozen=True)
class Message:
    lines: Sequence[Line | str]
    """Empty ones are left out."""
    buttons: Sequence[Sequence[Button]] = ()
    asks_for_reply: bool = False
    silent: bool = False

    def with_transcript_note(self, note: Callable[[], str]) -> "Message":
        """Returns it with a note under the last line that quotes an automatic transcript, if any does."""
        for place, line in reversed(list(enumerate(self.lines, 1))):
            if isinstance(line, Line) and has_automatic(line.runs):
                return replace(self, lines=[*self.lines[:place], italic(note()), *self.lines[place:]])
        return self

    def bodies(self) -> list[Body]:
        """Splits it into parts that each fit in a chat message. The last carries the buttons."""
        lines = [Line(line) if isinstance(line, str) else line for line in self.lines]
        bodies: list[Body] = [{"lines": [line[:3] for line in part], "silent": self.silent} for part in _parts(lines)]
        bodies[-1] |= {
            "buttons": [[one[:3] for one in row] for row in self.buttons if row],
            "asks_for_reply": self.asks_for_reply,
        }
        return bodies

    def mentions(self) -> set[Mention]:
        parts = [*self.lines, *(one for row in self.buttons for one in row)]
        return {one for part in parts if not isinstance(part, str) for one in part.mentions}


def _size(text: str) -> int:
    """Returns the length in UTF-16 units, which is safe whichever way Telegram counts."""
    return len(text.encode("utf-16-le")) // 2


def _parts(lines: Sequence[Line]) -> Iterator[list[Line]]:
    part: list[Line] = []
    room = PART_LIMIT
    for text, style, runs, _ in lines:
        whole = text
        while text.strip():
            piece = text if _size(text) <= room else _head(text, room)
            if piece.strip():
                # A line that has to be cut goes in its plain form, which means the same.
                part.append(Line(piece, style, runs if piece == whole else ()))
                room -= _size(piece) + 1
            text = text[len(piece) :]
            if text.strip() and part:
                yield part
                part = []
                room = PART_LIMIT
    if part:
        yield part


def _head(text: str, room: int) -> str:
    """Returns as much as fits, up to a line or a word where there is one, or nothing if little room is left."""
    if room < PART_LIMIT // 4:
        return ""
    fitting = text.encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore")
    for boundary in ("\n", "。", " "):
        if (end := fitting.rfind(boundary)) > len(fitting) // 2:
            return fitting[: end + 1]
    return fitting
