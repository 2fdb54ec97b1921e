"""The parameters that each method accepts."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from bot.sandbox.wire import Json


class Parameters(BaseModel):
    # Telegram ignores what it does not know. Refusing it shows a test that it relies on something not imitated.
    model_config = ConfigDict(extra="forbid", frozen=True)


class ReplyParameters(Parameters):
    message_id: int
    chat_id: int | None = None
    allow_sending_without_reply: bool = False


class UploadedFile(Parameters):
    file_name: str
    content: bytes


class BotCommand(Parameters):
    command: str
    description: str


class Scope(Parameters):
    type: Literal[
        "default",
        "all_private_chats",
        "all_group_chats",
        "all_chat_administrators",
        "chat",
        "chat_administrators",
        "chat_member",
    ] = "default"
    chat_id: int | None = None
    user_id: int | None = None


class GetFile(Parameters):
    file_id: str


class GetUpdates(Parameters):
    offset: int = 0
    limit: int = 100
    timeout: float = 0
    allowed_updates: list[str] | None = None


class DeleteWebhook(Parameters):
    drop_pending_updates: bool = False


class SetWebhook(DeleteWebhook):
    url: str
    max_connections: int = 40
    allowed_updates: list[str] | None = None
    secret_token: str | None = None


class InChat(Parameters):
    chat_id: int


class OnMessage(InChat):
    message_id: int


class NewMessage(InChat):
    message_thread_id: int | None = None
    parse_mode: str | None = None
    disable_notification: bool = False
    protect_content: bool = False
    reply_parameters: ReplyParameters | None = None
    reply_markup: Json | None = None


class SendMessage(NewMessage):
    text: str = ""
    link_preview_options: Json | None = None


class SendDocument(NewMessage):
    document: UploadedFile
    caption: str = ""


class CopyMessage(NewMessage):
    from_chat_id: int
    message_id: int
    caption: str | None = None


class EditMessageReplyMarkup(OnMessage):
    reply_markup: Json | None = None


class EditMessageText(EditMessageReplyMarkup):
    text: str = ""
    parse_mode: str | None = None
    link_preview_options: Json | None = None


class AnswerCallbackQuery(Parameters):
    callback_query_id: str
    text: str = ""
    show_alert: bool = False
    cache_time: int = 0


class GetMyCommands(Parameters):
    scope: Scope = Scope()
    language_code: str = ""


class SetMyCommands(GetMyCommands):
    commands: list[BotCommand]


class GetChatMember(InChat):
    user_id: int
