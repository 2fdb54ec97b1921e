"""The few fields of an update that the bot reads.

PTB's own classes refuse a whole update over any part of it, so a cry for help in reply to a poll could be lost.
"""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Id = Annotated[int, Field(gt=-(2**53), lt=2**53)]


class UserFields(BaseModel):
    id: Id
    is_bot: bool = False
    first_name: str = ""
    last_name: str = ""
    username: str = ""
    language_code: str = ""


class ChatFields(BaseModel):
    id: Id
    title: str = ""


class EntityFields(BaseModel):
    type: str = ""
    offset: int = 0
    length: int = 0
    url: str = ""


class QuoteFields(BaseModel):
    text: str = ""
    entities: list[EntityFields] = []


class ButtonFields(BaseModel):
    callback_data: str = ""


class KeyboardFields(BaseModel):
    inline_keyboard: list[list[ButtonFields]] = []


class MessageFields(BaseModel):
    model_config = ConfigDict(extra="allow")

    message_id: Id = 0
    date: int = 0
    chat: ChatFields
    user: UserFields | None = Field(None, alias="from")
    sender_chat: ChatFields | None = None
    text: str = ""
    caption: str = ""
    entities: list[EntityFields] = []
    caption_entities: list[EntityFields] = []
    quote: QuoteFields = QuoteFields()
    reply_markup: KeyboardFields = KeyboardFields()
    external_reply: Any = None
    forward_origin: Any = None
    is_automatic_forward: bool = False
    edit_date: int = 0
    message_thread_id: Id | None = None
    is_topic_message: bool = False
    reply_to_message: "MessageFields | None" = None
    forum_topic_created: Any = None
    media_group_id: str | None = None
    left_chat_member: UserFields | None = None
    migrate_to_chat_id: Id | None = None
    migrate_from_chat_id: Id | None = None


class CallbackQuery(BaseModel):
    id: str
    user: UserFields = Field(alias="from")
    message: MessageFields | None = None
    data: str = ""


class ChatMember(BaseModel):
    status: str
    user: UserFields


class ChatMemberUpdated(BaseModel):
    chat: ChatFields
    new_chat_member: ChatMember


class Update(BaseModel):
    message: MessageFields | None = None
    edited_message: MessageFields | None = None
    callback_query: CallbackQuery | None = None
    my_chat_member: ChatMemberUpdated | None = None
    chat_member: ChatMemberUpdated | None = None
