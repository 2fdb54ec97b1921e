"""The few fields of an update that the bot reads.

PTB's own classes refuse a whole update over any part of it, so a cry for help in reply to a poll could be lost.
"""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Id = Annotated[int, Field(gt=-(2**53), lt=2**53)]


class User(BaseModel):
    id: Id
    is_bot: bool = False
    first_name: str = ""
    last_name: str = ""
    language_code: str = ""


class Chat(BaseModel):
    id: Id
    title: str = ""


class Message(BaseModel):
    model_config = ConfigDict(extra="allow")

    message_id: Id = 0
    date: int = 0
    chat: Chat
    user: User | None = Field(None, alias="from")
    sender_chat: Chat | None = None
    text: str = ""
    caption: str = ""
    message_thread_id: Id | None = None
    is_topic_message: bool = False
    reply_to_message: "Message | None" = None
    forum_topic_created: Any = None
    media_group_id: str | None = None
    left_chat_member: User | None = None
    migrate_to_chat_id: Id | None = None
    migrate_from_chat_id: Id | None = None


class CallbackQuery(BaseModel):
    id: str
    user: User = Field(alias="from")
    message: Message | None = None
    data: str = ""


class ChatMember(BaseModel):
    status: str
    user: User


class ChatMemberUpdated(BaseModel):
    chat: Chat
    new_chat_member: ChatMember


class Update(BaseModel):
    message: Message | None = None
    edited_message: Message | None = None
    callback_query: CallbackQuery | None = None
    my_chat_member: ChatMemberUpdated | None = None
    chat_member: ChatMemberUpdated | None = None
