"""Chats, and the state that they share."""

from __future__ import annotations

import hashlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from bot.sandbox.menus import CommandMenus
from bot.sandbox.message import ChatMessage
from bot.sandbox.text import Text
from bot.sandbox.updates import UpdateQueue
from bot.sandbox.wire import ApiError, Json, present

BOT_NAME = "CareRelay"
BOT_USERNAME = "carerelay_bot"
MEDIA_NAMES = {"voice": "voice notes", "video_note": "video notes", "audio": "music"}


@dataclass
class Press:
    answered: bool = False
    answer: str = ""


class World:
    """Everything that Telegram would know."""

    def __init__(self, bot_id: int, privacy_mode: bool) -> None:
        self.clock: Callable[[], float] = time.time
        """Gives the dates of messages, in Unix time."""
        self.bot_id = bot_id
        self.bot_user = {"id": bot_id, "is_bot": True, "first_name": BOT_NAME, "username": BOT_USERNAME}
        self.privacy_mode = privacy_mode
        # An upgraded group is here under both of its ids.
        self.chats: dict[int, Chat] = {}
        self.presses: dict[str, Press] = {}
        self.files: dict[str, bytes] = {}
        self.updates = UpdateQueue()
        self.menus = CommandMenus()

    def register(self, chat: Chat) -> None:
        if chat.id in self.chats:
            raise ValueError(f"The id {chat.id} is taken")
        self.chats[chat.id] = chat

    def now(self) -> int:
        return int(self.clock())

    def free_id(self, first: int) -> int:
        return next(id for id in count(first, 1 if first > 0 else -1) if id not in self.chats)

    def new_press(self) -> tuple[str, Press]:
        query_id = str(len(self.presses) + 1)
        self.presses[query_id] = Press()
        return query_id, self.presses[query_id]

    def keep_file(self, content: bytes) -> Json:
        """Stores a file, and returns the ids by which a message refers to it."""
        id = hashlib.sha256(content).hexdigest()
        self.files[id] = content
        return {"file_id": id, "file_unique_id": id}

    def known_chat(self, chat_id: int) -> Chat:
        if not (chat := self.chats.get(chat_id)):
            raise ApiError.bad_request("chat not found")
        if chat.id != chat_id:
            raise ApiError.bad_request("group chat was upgraded to a supergroup chat", migrate_to_chat_id=chat.id)
        return chat

    def writable_chat(self, chat_id: int) -> Chat:
        chat = self.known_chat(chat_id)
        chat.check_bot_may_write()
        return chat


class Chat(ABC):
    def __init__(self, world: World, id: int) -> None:
        self.world = world
        self.id = id
        self.history: list[ChatMessage] = []
        self.refused_media: set[str] = set()
        """The kinds, such as `voice`, that the bot may not send here."""
        self.topics: dict[int, ChatMessage] = {}
        self._message_ids = count(1)
        world.register(self)

    @abstractmethod
    def as_json(self) -> Json: ...

    @abstractmethod
    def check_bot_may_write(self) -> None: ...

    def check_bot_may_read(self) -> None:
        """Refuses a copy from here."""
        if self.id < 0:
            self.check_bot_may_write()

    def check_media(self, fields: Json) -> None:
        for kind in self.refused_media & fields.keys():
            if self.id > 0:
                raise ApiError.bad_request("VOICE_MESSAGES_FORBIDDEN")
            raise ApiError.bad_request(f"not enough rights to send {MEDIA_NAMES.get(kind, kind + 's')} to the chat")

    @abstractmethod
    def has_member(self, user_id: int) -> bool: ...

    @abstractmethod
    def admit(self, user_id: int) -> None:
        """Lets in someone who speaks here."""

    @abstractmethod
    def bot_sees(self, message: ChatMessage) -> bool: ...

    @property
    def received(self) -> list[ChatMessage]:
        return [message for message in self.history if message.from_bot]

    def find(self, message_id: int) -> ChatMessage | None:
        # Messages from before a supergroup upgrade stay on screen, but their ids mean nothing in the new chat.
        return next((old for old in reversed(self.history) if (old.chat_id, old.id) == (self.id, message_id)), None)

    def topic_root(self, topic: int | None, reply_to: ChatMessage | None) -> ChatMessage | None:
        if topic is None:
            return reply_to.topic_root if reply_to else None
        if topic not in self.topics:
            raise ApiError.bad_request("message thread not found")
        return self.topics[topic]

    def post(self, sender: Json, content: Text, **details: Any) -> ChatMessage:
        message = ChatMessage(
            next(self._message_ids), self.as_json(), sender, content, date=self.world.now(), **details
        )
        self.history.append(message)
        return message

    def _announce(self, actor: Json, **fields: Any) -> ChatMessage:
        """Sends the bot a service message, whatever its privacy mode. It stays out of the history."""
        message = ChatMessage(
            next(self._message_ids), self.as_json(), actor, Text(), extra_fields=fields, date=self.world.now()
        )
        self.world.updates.offer("message", message.as_json())
        return message

    def _announce_bot_status(self, actor: Json, old: str, new: str) -> None:
        def membership(status: str) -> Json:
            return present(status=status, user=self.world.bot_user, until_date=0 if status == "kicked" else None)

        change = {"old_chat_member": membership(old), "new_chat_member": membership(new)}
        self.world.updates.offer(
            "my_chat_member", {"chat": self.as_json(), "from": actor, "date": self.world.now()} | change
        )
