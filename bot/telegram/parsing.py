"""From Telegram's updates to the bot's own events."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from telegram.constants import ChatMemberStatus, ChatType, MessageAttachmentType

from bot.core.events import ButtonPress, ChatEvent, Departure, GroupMoved, IncomingMessage, Media, Reachability, Sender
from bot.telegram.formatting import rich_text
from bot.telegram.update_fields import CallbackQuery, MessageFields, Update, UserFields

ALLOWED_UPDATES = list(Update.model_fields)

_NOT_TEXT = {*map(str, MessageAttachmentType), "rich_message"}
# An animation comes with a `document` too.
_RELAYED = ("photo", "video", "animation", "voice", "video_note", "audio", "document")
_PERSONAL = ("location", "contact", "sticker")
GONE = (ChatMemberStatus.BANNED, ChatMemberStatus.LEFT)
_COMMAND = re.compile(r"\s*/([A-Za-z0-9_]+)(?:@([A-Za-z0-9_]+))?(.*)", re.DOTALL)


def parse_update(raw: dict[str, Any], bot_username: str) -> ChatEvent | None:
    update = Update.model_validate(raw)
    if message := update.message or update.edited_message:
        if message.migrate_to_chat_id:
            return GroupMoved(message.chat.id, message.migrate_to_chat_id)
        if message.migrate_from_chat_id:
            return GroupMoved(message.migrate_from_chat_id, message.chat.id)
        if left := message.left_chat_member:
            return Departure(message.chat.id, left.id, removed=bool(message.user and message.user.id != left.id))
        incoming = _incoming(message, bot_username, edited=update.message is None)
        return incoming if incoming.content.text or incoming.command or incoming.unreadable else None
    if update.callback_query:
        return _press(update.callback_query, bot_username)
    if change := update.my_chat_member:
        return Reachability(change.chat.id, change.new_chat_member.status not in GONE)
    if (change := update.chat_member) and (member := change.new_chat_member).status in GONE:
        return Departure(change.chat.id, member.user.id, removed=member.status == ChatMemberStatus.BANNED)
    return None


def private_sender(raw: dict[str, Any]) -> int | None:
    match raw:
        case {"message": {"chat": {"id": int(chat), "type": ChatType.PRIVATE}}} if 0 < chat < 2**53:
            return chat
    return None


def chat_addressing_us(raw: dict[str, Any]) -> int | None:
    """Returns the chat, if it is a private message or an /ask. The update may be malformed in any way."""
    match raw:
        case {"message": {"chat": {"id": int(chat)}, "text": str(text)}} if text.startswith("/ask"):
            return chat if abs(chat) < 2**53 else None
    return private_sender(raw)


def sender_of(raw: dict[str, Any]) -> int | None:
    match raw.get("message") or raw.get("edited_message") or raw.get("callback_query"):
        case {"from": {"id": int(sender)}} if abs(sender) < 2**53:
            return sender
    return None


def is_pressing(raw: dict[str, Any]) -> bool:
    """Returns whether somebody is waiting for the bot itself."""
    is_private_edit = private_sender({"message": raw.get("edited_message")}) is not None
    return chat_addressing_us(raw) is not None or "callback_query" in raw or is_private_edit


def is_plain_talk(raw: dict[str, Any]) -> bool:
    """Returns whether it is a new text in a group, and neither a command nor a reply."""
    match raw:
        case {"message": {"chat": {"id": int(chat)}, "text": str(text)} as message}:
            return chat < 0 and not text.startswith("/") and "reply_to_message" not in message
    return False


def _sender(user: UserFields) -> Sender:
    return Sender(user.id, " ".join(f"{user.first_name} {user.last_name}".split()), user.language_code)


def _topic(message: MessageFields) -> int | None:
    # Ordinary reply chains have a thread id too, and sending it back is an error.
    return message.message_thread_id if message.is_topic_message else None


def _media(message: MessageFields, kinds: Sequence[str]) -> Media | None:
    fields = message.model_extra or {}
    if (kind := next((kind for kind in kinds if kind in fields), None)) is None:
        return None
    # A photo comes as a list of its sizes.
    file: dict[str, Any] = next(reversed(fields[kind]), {}) if isinstance(fields[kind], list) else fields[kind]
    media = Media(kind, message.media_group_id, 0, str(file.get("file_unique_id", "")), str(file.get("file_id", "")))
    return replace(media, seconds=file.get("duration", 0)) if media.is_speech else media


def _incoming(message: MessageFields, bot_username: str, edited: bool = False) -> IncomingMessage:
    text = message.text or message.caption
    forwarded = message.forward_origin is not None
    # A forwarded command is somebody else's words, and not an order from whoever forwards it.
    match = None if forwarded else _COMMAND.match(text)
    command = match if match and (match[2] or bot_username).lower() == bot_username.lower() else None
    content = rich_text(text, message.entities or message.caption_entities, command.start(3) if command else 0)
    user = message.user
    replied = message.reply_to_message
    # In a topic or among a channel's comments, a message that replies to nothing still points at the first one.
    if replied and (replied.forum_topic_created or replied.is_automatic_forward):
        replied = None
    return IncomingMessage(
        chat=message.chat.id,
        message=message.message_id or None,
        # With sender_chat, `from` is a stand-in that all anonymous senders share.
        sender=_sender(user) if user and not user.is_bot and not message.sender_chat else None,
        text=content.text,
        formatting=content.runs,
        quotation=rich_text(message.quote.text, message.quote.entities),
        replies_elsewhere=message.external_reply is not None,
        forwarded=forwarded,
        topic=_topic(message),
        chat_title=message.chat.title,
        command=command[1].lower() if command else None,
        sent_at=message.date,
        media=_media(message, _RELAYED),
        personal_media=_media(message, _PERSONAL),
        unreadable=not _NOT_TEXT.isdisjoint(message.model_extra or ()),
        buttons=[one.callback_data.partition(":")[0] for row in message.reply_markup.inline_keyboard for one in row],
        from_bot=bool(user and user.username.lower() == bot_username.lower()),
        edited_at=(message.edit_date or message.date or 1) if edited else 0,
        reply_to=_incoming(replied, bot_username) if replied else None,
    )


def _press(query: CallbackQuery, bot_username: str) -> ButtonPress:
    action, *arguments = query.data.split(":")
    message = query.message
    return ButtonPress(
        id=query.id,
        sender=_sender(query.user),
        chat=message.chat.id if message else query.user.id,
        message=message.message_id if message else None,
        topic=_topic(message) if message else None,
        action=action,
        arguments=arguments,
        under=_incoming(message, bot_username).reply_to if message else None,
    )
