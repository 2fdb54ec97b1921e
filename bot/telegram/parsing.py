"""From Telegram's updates to the bot's own events."""

import re
from typing import Any

from telegram.constants import ChatMemberStatus, ChatType, MessageAttachmentType

from bot.core.events import ButtonPress, ChatEvent, Departure, GroupMoved, IncomingMessage, Media, Reachability, Sender
from bot.telegram.update_fields import CallbackQuery, MessageFields, Update, UserFields

ALLOWED_UPDATES = list(Update.model_fields)

_NOT_TEXT = {*map(str, MessageAttachmentType), "rich_message"}
# An animation comes with a `document` too.
_RELAYED = ("photo", "video", "animation", "voice", "video_note", "audio", "document")
GONE = (ChatMemberStatus.BANNED, ChatMemberStatus.LEFT)
_COMMAND = re.compile(r"/([A-Za-z0-9_]+)(?:@([A-Za-z0-9_]+))?(.*)", re.DOTALL)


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
        return incoming if incoming.text or incoming.command or incoming.unreadable else None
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


def _sender(user: UserFields) -> Sender:
    return Sender(user.id, " ".join(f"{user.first_name} {user.last_name}".split()), user.language_code)


def _topic(message: MessageFields) -> int | None:
    # Ordinary reply chains have a thread id too, and sending it back is an error.
    return message.message_thread_id if message.is_topic_message else None


def _media(message: MessageFields) -> Media | None:
    fields = message.model_extra or {}
    if kind := next((kind for kind in _RELAYED if kind in fields), None):
        seconds = fields[kind].get("duration", 0) if kind == "voice" else 0
        return Media(kind, message.media_group_id, seconds)
    return None


def _incoming(message: MessageFields, bot_username: str, edited: bool = False) -> IncomingMessage:
    text = (message.text or message.caption).strip()
    command = None
    if (match := _COMMAND.match(text)) and (match[2] or bot_username).lower() == bot_username.lower():
        command = match[1].lower()
        text = match[3].strip()
    user = message.user
    replied = message.reply_to_message
    return IncomingMessage(
        chat=message.chat.id,
        message=message.message_id or None,
        # With sender_chat, `from` is a stand-in that all anonymous senders share.
        sender=_sender(user) if user and not user.is_bot and not message.sender_chat else None,
        text=text,
        topic=_topic(message),
        chat_title=message.chat.title,
        command=command,
        sent_at=message.date,
        media=_media(message),
        unreadable=not _NOT_TEXT.isdisjoint(message.model_extra or ()),
        edited=edited,
        # In a topic, a message that replies to nothing still points at the topic's creation.
        reply_to=_incoming(replied, bot_username) if replied and not replied.forum_topic_created else None,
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
