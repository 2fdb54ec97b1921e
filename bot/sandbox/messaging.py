"""The methods that send, change and delete messages."""

import time

from bot.sandbox.flood import FloodLimits
from bot.sandbox.keyboard import checked_markup
from bot.sandbox.markup import parse
from bot.sandbox.message import COPIED_FIELDS, ChatMessage
from bot.sandbox.parameters import (
    CopyMessage,
    EditMessageReplyMarkup,
    EditMessageText,
    NewMessage,
    OnMessage,
    ReplyParameters,
    SendDocument,
    SendMessage,
)
from bot.sandbox.text import Text, utf16_length
from bot.sandbox.wire import ApiError, Json, present
from bot.sandbox.world import Chat, World

MAX_TEXT = 4096
MAX_CAPTION = 1024


class Messaging:
    def __init__(self, world: World, flood_limits: FloodLimits | None) -> None:
        self._world = world
        self._flood_limits = flood_limits

    async def send_message(self, request: SendMessage) -> Json:
        content = _message_text(request.text, request.parse_mode)
        fields = present(link_preview_options=request.link_preview_options)
        return self._send(request, content, request.text if request.parse_mode else None, fields).as_json()

    async def send_document(self, request: SendDocument) -> Json:
        document = self._world.keep_file(request.document.content) | {"file_name": request.document.file_name}
        return self._send(request, parse(request.caption, request.parse_mode), None, {"document": document}).as_json()

    async def copy_message(self, request: CopyMessage) -> Json:
        # Telegram checks the source first, and its errors do not say which chat they are about.
        source = self._world.known_chat(request.from_chat_id)
        source.check_bot_may_read()
        original = _existing(source, request.message_id, "copy")
        content = original.content
        html_source = original.html_source
        if request.caption is not None and original.has_caption:
            content = parse(request.caption, request.parse_mode)
            html_source = request.caption if request.parse_mode else None
            if utf16_length(content.plain) > MAX_CAPTION:
                raise ApiError.bad_request("message caption is too long")
        fields = {name: value for name, value in original.extra_fields.items() if name in COPIED_FIELDS}
        return {"message_id": self._send(request, content, html_source, fields).id}

    async def edit_message_text(self, request: EditMessageText) -> Json:
        content = _message_text(request.text, request.parse_mode)
        message = self._editable(request)
        if message.has_caption:
            raise ApiError.bad_request("there is no text in the message to edit")
        return self._edit(message, content, request.text if request.parse_mode else None, request.reply_markup)

    async def edit_message_reply_markup(self, request: EditMessageReplyMarkup) -> Json:
        message = self._editable(request)
        return self._edit(message, message.content, message.html_source, request.reply_markup)

    async def delete_message(self, request: OnMessage) -> bool:
        chat = self._world.writable_chat(request.chat_id)
        message = _existing(chat, request.message_id, "delete")
        # The bot is no administrator, so in a group it can delete only its own.
        if not message.from_bot and message.chat["type"] != "private":
            raise ApiError.bad_request("message can't be deleted")
        chat.history.remove(message)
        return True

    def _send(self, request: NewMessage, content: Text, html_source: str | None, fields: Json) -> ChatMessage:
        markup = checked_markup(request.reply_markup)
        chat = self._world.writable_chat(request.chat_id)
        chat.check_media(fields)
        reply_to = _reply_target(chat, request.reply_parameters)
        topic_root = chat.topic_root(request.message_thread_id, reply_to)
        self._count_towards_flood(chat.id)
        return chat.post(
            self._world.bot_user,
            content,
            html_source=html_source,
            markup=markup,
            reply_to=reply_to,
            topic_root=topic_root,
            extra_fields=fields | present(has_protected_content=request.protect_content or None),
        )

    def _editable(self, request: OnMessage) -> ChatMessage:
        message = _existing(self._world.writable_chat(request.chat_id), request.message_id, "edit")
        # Only messages with an inline keyboard, or with no markup, can be edited.
        if not message.from_bot or message.forces_reply:
            raise ApiError.bad_request("message can't be edited")
        return message

    def _edit(self, message: ChatMessage, content: Text, html_source: str | None, reply_markup: Json | None) -> Json:
        markup = checked_markup(reply_markup, editing=True)
        if (content, markup) == (message.content, message.markup):
            raise ApiError.bad_request(
                "message is not modified: specified new message content and reply markup "
                "are exactly the same as a current content and reply markup of the message"
            )
        self._count_towards_flood(message.chat_id)
        message.revise(content, html_source, markup, self._world.now())
        return message.as_json()

    def _count_towards_flood(self, chat_id: int) -> None:
        if self._flood_limits:
            self._flood_limits.spend(chat_id, time.monotonic())


def _message_text(source: str, parse_mode: str | None) -> Text:
    content = parse(source, parse_mode)
    if not content.plain:
        raise ApiError.bad_request("message text is empty")
    if utf16_length(content.plain) > MAX_TEXT:
        raise ApiError.bad_request("message is too long")
    return content


def _existing(chat: Chat, message_id: int, action: str) -> ChatMessage:
    if not (message := chat.find(message_id)):
        raise ApiError.bad_request(f"message to {action} not found")
    return message


def _reply_target(chat: Chat, reply: ReplyParameters | None) -> ChatMessage | None:
    if not reply:
        return None
    if reply.chat_id not in (None, chat.id):
        raise ApiError.bad_request("the sandbox does not imitate replies across chats")
    if reply.allow_sending_without_reply:
        return chat.find(reply.message_id)
    return _existing(chat, reply.message_id, "be replied")
