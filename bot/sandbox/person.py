"""A Telegram user, who writes, edits and presses buttons."""

import re
from typing import Any

from bot.sandbox.message import COPIED_FIELDS, MEDIA, ChatMessage
from bot.sandbox.text import Text
from bot.sandbox.wire import ApiError, Json
from bot.sandbox.world import BOT_USERNAME, Chat, Press, World

FIRST_PERSON_ID = 7_000_000_001
DEEP_LINK = re.compile(
    rf"https?://t\.me/{BOT_USERNAME}/?(?:\?start=(?P<payload>[A-Za-z0-9_-]{{0,64}}))?", re.IGNORECASE
)

ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
CHANNEL = {"id": 136817688, "is_bot": True, "first_name": "Channel", "username": "Channel_Bot"}
LINKED_CHANNEL = {"id": 777000, "is_bot": False, "first_name": "Telegram"}


class Person(Chat):
    """A user, and their private chat with the bot: Telegram gives both one id."""

    def __init__(self, world: World, name: str, id: int | None, language: str) -> None:
        super().__init__(world, id or world.free_id(FIRST_PERSON_ID))
        self.name = name
        self.language = language
        self._started = False
        self._blocked = False

    @property
    def user(self) -> Json:
        return {"id": self.id, "is_bot": False, "first_name": self.name, "language_code": self.language}

    def say(
        self,
        text: str | None,
        chat: Chat | None = None,
        reply_to: ChatMessage | None = None,
        topic: int | None = None,
        **fields: Any,
    ) -> ChatMessage:
        chat = chat or self
        if reply_to and self.world.chats[reply_to.chat_id] is not chat:
            raise ValueError(f"{reply_to} is in another chat")
        if reply_to and reply_to.chat_id != chat.id:
            reply_to = None  # Replies do not cross a supergroup upgrade.
        chat.admit(self.id)
        message = chat.post(
            self.user,
            Text.as_delivered(text or fields.get("caption") or ""),
            reply_to=reply_to,
            topic_root=chat.topic_root(topic, reply_to),
            extra_fields=_stand_in_sender(chat, fields) | fields,
        )
        self._tell_bot("message", message)
        return message

    def speak(
        self, recording: bytes, seconds: int, chat: Chat | None = None, kind: str = "voice", **options: Any
    ) -> ChatMessage:
        """Sends a voice note, or a `video_note`, that the bot can download."""
        options[kind] = self.world.keep_file(recording) | {"duration": seconds}
        return self.say(None, chat, **options)

    def edit(self, message: ChatMessage, text: str, **fields: Any) -> None:
        """Edits its text, and any fields that are given, such as `entities` or a new `photo`."""
        if message.sender_id != self.id:
            raise ValueError(f"{self.name} did not write {message}")
        replaced = {"entities", "caption_entities", *(MEDIA if fields.keys() & MEDIA else ())}
        message.extra_fields = {
            name: value for name, value in message.extra_fields.items() if name not in replaced
        } | fields
        message.revise(Text.as_delivered(text), None, {}, self.world.now())
        self._tell_bot("edited_message", message)

    def edit_nothing(self, message: ChatMessage) -> None:
        """Reports an edit in which nothing has changed, as Telegram does when somebody reacts to a message."""
        self._tell_bot("edited_message", message)

    def delete(self, message: ChatMessage) -> None:
        """Deletes it. The bot is not told."""
        self.world.chats[message.chat_id].history.remove(message)

    def forward(self, message: ChatMessage, chat: Chat | None = None) -> ChatMessage:
        origin = {"type": "user", "sender_user": message.sender, "date": message.date}
        kept = (*COPIED_FIELDS, "entities", "caption_entities")
        carried = {name: value for name, value in message.as_json().items() if name in kept}
        return self.say(message.text, chat, forward_origin=origin, **carried)

    def refuse_voice(self) -> None:
        """Turns on the privacy setting that keeps voice and video notes out."""
        self.refused_media |= {"voice", "video_note"}

    def press(self, message: ChatMessage, label: str) -> Press:
        if not (button := message.button(label)):
            raise LookupError(f"No button {label!r} on {message}")
        return self.press_button(message, button)

    def press_button(self, message: ChatMessage, button: Json) -> Press:
        if "url" not in button:
            return self.press_data(message, button["callback_data"])
        self.open_link(button["url"])
        return Press(answered=True)

    def open_link(self, url: str) -> None:
        if link := DEEP_LINK.fullmatch(url):
            self.say(f"/start {link['payload'] or ''}")

    def press_data(self, message: ChatMessage, data: str) -> Press:
        query_id, press = self.world.new_press()
        origin = {"from": self.user, "message": message.as_json(), "chat_instance": str(message.chat_id)}
        self.world.updates.offer("callback_query", {"id": query_id, "data": data} | origin)
        return press

    def block(self) -> None:
        self._blocked = True
        self._announce_bot_status(self.user, "member", "kicked")

    def unblock(self) -> None:
        self._blocked = False
        self._announce_bot_status(self.user, "kicked", "member")

    def as_json(self) -> Json:
        return {"id": self.id, "type": "private", "first_name": self.name}

    def check_bot_may_write(self) -> None:
        if self._blocked:
            raise ApiError.forbidden("bot was blocked by the user")
        if not self._started:
            raise ApiError.forbidden("bot can't initiate conversation with a user")

    def has_member(self, user_id: int) -> bool:
        return user_id in (self.id, self.world.bot_id)

    def admit(self, user_id: int) -> None:
        if user_id != self.id:
            raise ValueError(f"Only {self.name} can write in their chat with the bot")
        if self._blocked:
            self.unblock()
        self._started = True

    def bot_sees(self, message: ChatMessage) -> bool:
        return True

    def _tell_bot(self, kind: str, message: ChatMessage) -> None:
        if self.world.chats[message.chat_id].bot_sees(message):
            self.world.updates.offer(kind, message.as_json())


def _stand_in_sender(chat: Chat, fields: Json) -> Json:
    """Returns the `from` of a message sent on behalf of a chat, which is an account that everyone shares."""
    if "sender_chat" not in fields:
        return {}
    if fields.get("is_automatic_forward"):
        return {"from": LINKED_CHANNEL}
    return {"from": ANONYMOUS_ADMIN if fields["sender_chat"].get("id") == chat.id else CHANNEL}
