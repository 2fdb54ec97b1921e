"""The messages of the groups in a Telegram Desktop export, read as a stream."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import IO, Annotated, Any, NamedTuple

import ijson  # type: ignore[import-untyped]
from pydantic import Field

from engines.errors import CareRelayError
from engines.records import Moment, Record, Text
from storage.importers.dates import Calendar
from storage.importers.entries import keyword
from storage.importers.faults import Faults
from storage.importers.groups import ExportedGroup, GroupChoice
from storage.importers.lines import MAX_LINE_BYTES, validate
from storage.importers.report import ImportReport
from storage.rich_text import RichText, Run

MAX_DEPTH = 200

_CHATS = ("", "chats.list.item", "left_chats.list.item")
_SUPERGROUPS = ("private_supergroup", "public_supergroup")
_Number = Annotated[int, Field(gt=-(2**53), lt=2**53)]


class _Chat(Record):
    id: Annotated[int, Field(gt=0, lt=2**52)]
    name: Text = ""


class _Message(Record):
    id: _Number
    date: Moment
    text: Text = ""
    reply_to_message_id: _Number | None = None
    duration_seconds: Annotated[float, Field(ge=0)] = 0


class ExportedMessage(NamedTuple):
    chat: int
    id: int
    parent: int | None
    sender: int | None
    """None for a channel or an anonymous admin."""
    sent_at: datetime
    text: str
    voice_seconds: float
    is_speech: bool
    """Whether it is the sender's own words to the group, unlike a sticker, a forward or a command to a bot."""


@dataclass
class _Outline:
    prefix: str
    fields: dict[str, Any]
    messages: int = 0


def read_telegram_export(
    stream: IO[bytes], path: Path, choice: GroupChoice, calendar: Calendar, report: ImportReport, faults: Faults
) -> Iterator[ExportedMessage]:
    """Reads the chosen groups' messages. It goes through twice, since a chat may give its type after them."""
    start = 3 if stream.read(3) == b"\xef\xbb\xbf" else 0
    stream.seek(start)
    outlines = _outlines(stream, path)
    if not outlines:
        raise CareRelayError(f"{path}: it holds no chats; export the group's history again, as JSON")
    groups = {}
    for index, outline in enumerate(outlines, 1):
        try:
            if group := _group(outline, report):
                groups[index] = group
        except ValueError as error:
            faults.add(f"{path}, chat {index}", error)
    chosen = choice.among(list(groups.values()), path)
    report.groups_not_named += len({group.id for group in groups.values()} - chosen)
    wanted = {index: group for index, group in groups.items() if group.id in chosen}
    report.groups |= {group.id: group.name for group in wanted.values()}
    for prefix in dict.fromkeys(outlines[index - 1].prefix for index in wanted):
        stream.seek(start)
        messages = ijson.items(stream, f"{prefix}.messages.item".lstrip("."), use_float=True)
        for index, outline in enumerate(outlines, 1):
            if outline.prefix != prefix:
                continue
            own = islice(messages, outline.messages)
            if index in wanted:
                yield from _posts(wanted[index].id, own, f"{path}, chat {index}", calendar, report, faults)
            else:
                deque(own, maxlen=0)


def _group(outline: _Outline, report: ImportReport) -> ExportedGroup | None:
    """Returns the group that a chat is. Any other chat is counted as skipped."""
    if outline.fields.get("type") is None:
        raise ValueError("it has no type")
    kind = keyword(outline.fields["type"])
    if kind != "private_group" and kind not in _SUPERGROUPS:
        report.skipped_in_chats["channel" if kind.endswith("channel") else "personal chat"] += 1
        return None
    chat = validate(_Chat, outline.fields)
    id = -(10**12 + chat.id) if kind in _SUPERGROUPS else -chat.id
    return ExportedGroup(id, chat.id, chat.name, outline.messages)


def _outlines(stream: IO[bytes], path: Path) -> list[_Outline]:
    outlines: list[_Outline] = []
    chats = {prefix: _Outline(prefix, {}) for prefix in _CHATS}
    wanted = {f"{p}.{key}".lstrip("."): (p, key) for p in _CHATS for key in ("id", "type", "name", "messages.item")}
    depth = 0
    metered = _Metered(stream, path)
    try:
        for prefix, event, value in ijson.parse(metered, use_float=True):
            metered.unparsed = 0
            if event in ("start_map", "start_array"):
                depth += 1
                if depth > MAX_DEPTH:
                    raise CareRelayError(f"{path}: nested deeper than the limit of {MAX_DEPTH} levels")
            elif event in ("end_map", "end_array"):
                depth -= 1
                if prefix in chats and ("type" in chats[prefix].fields or chats[prefix].messages):
                    outlines.append(chats[prefix])
                if prefix in chats:
                    chats[prefix] = _Outline(prefix, {})
                continue
            if prefix in wanted and event != "map_key":
                chat, key = wanted[prefix]
                chats[chat].fields[key] = value
                chats[chat].messages += key == "messages.item"
    except (ijson.JSONError, UnicodeError):
        # The parser's own words quote the text around the fault.
        cause = f"not whole JSON, within its first {stream.tell():,} bytes"
        raise CareRelayError(f"{path}: {cause}; export it again with a current Telegram Desktop") from None
    return outlines


class _Metered:
    """Stops the parser from gathering one endless value."""

    def __init__(self, stream: IO[bytes], path: Path) -> None:
        self._stream = stream
        self._path = path
        self.unparsed = 0

    def read(self, size: int) -> bytes:
        if self.unparsed > MAX_LINE_BYTES:
            raise CareRelayError(f"{self._path}: a value is longer than the limit of {MAX_LINE_BYTES:,} bytes")
        self.unparsed += size
        return self._stream.read(size)


def _posts(
    chat: int, messages: Iterator[Any], place: str, calendar: Calendar, report: ImportReport, faults: Faults
) -> Iterator[ExportedMessage]:
    for number, fields in enumerate(messages, 1):
        try:
            if not isinstance(fields, dict) or "type" not in fields:
                raise ValueError("it has no type")
            if keyword(fields["type"]) == "message":
                yield _post(chat, fields, calendar)
            elif keyword(fields["type"]) != "service":
                report.skipped_in_chats["unsupported message"] += 1
        except ValueError as error:
            faults.add(f"{place}, message {number}", error)


def _post(chat: int, fields: dict[str, Any], calendar: Calendar) -> ExportedMessage:
    text = fields.get("text")
    if isinstance(text, list):
        text = RichText.of([_run(part) for part in text]).text
    # `date` is in the exporter's zone, and only older exports have nothing better.
    date = fields.get("date_unixtime") or calendar.read(fields.get("date"))
    message = validate(_Message, fields | {"text": text, "date": date})
    user = re.fullmatch(r"(?:user)?([1-9]\d{0,14})(?:\.0)?", str(fields.get("from_id")).strip())
    media = keyword(fields.get("media_type"))
    shows = ("photo" in fields or "file" in fields) and media not in ("sticker", "animation")
    own = "forwarded_from" not in fields and not re.match(r"/[A-Za-z]", message.text)
    return ExportedMessage(
        chat=chat,
        id=message.id,
        parent=None if "reply_to_peer_id" in fields else message.reply_to_message_id,
        sender=int(user[1]) if user else None,
        sent_at=message.date,
        text=message.text,
        voice_seconds=message.duration_seconds if media == "voice_message" else 0,
        is_speech=own and bool(message.text or shows),
    )


def _run(part: object) -> Run:
    if not isinstance(part, dict):
        return str(part), (), ""
    url = part.get("href") if part.get("type") == "text_link" else ""
    return str(part.get("text") or ""), [str(part.get("type"))], str(url or "")
