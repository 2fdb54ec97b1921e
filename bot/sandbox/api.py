"""The table of methods, and those too small for a module of their own."""

from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import ValidationError

from bot.sandbox import parameters
from bot.sandbox.delivery import Delivery
from bot.sandbox.messaging import Messaging
from bot.sandbox.person import Person
from bot.sandbox.text import utf16_length
from bot.sandbox.wire import ApiError, Json
from bot.sandbox.world import World

MAX_CALLBACK_ANSWER = 200
MAX_DOWNLOAD_BYTES = 20 * 2**20
FILES = "files/"


class BotApi:
    def __init__(self, world: World, delivery: Delivery, messaging: Messaging) -> None:
        self._world = world
        self.methods: dict[str, tuple[type[parameters.Parameters], Callable[[Any], Awaitable[object]]]] = {
            "getMe": (parameters.Parameters, self._get_me),
            "getUpdates": (parameters.GetUpdates, delivery.get_updates),
            "setWebhook": (parameters.SetWebhook, delivery.set_webhook),
            "deleteWebhook": (parameters.DeleteWebhook, delivery.delete_webhook),
            "getWebhookInfo": (parameters.Parameters, delivery.get_webhook_info),
            "sendMessage": (parameters.SendMessage, messaging.send_message),
            "sendDocument": (parameters.SendDocument, messaging.send_document),
            "copyMessage": (parameters.CopyMessage, messaging.copy_message),
            "editMessageText": (parameters.EditMessageText, messaging.edit_message_text),
            "editMessageReplyMarkup": (parameters.EditMessageReplyMarkup, messaging.edit_message_reply_markup),
            "deleteMessage": (parameters.OnMessage, messaging.delete_message),
            "answerCallbackQuery": (parameters.AnswerCallbackQuery, self._answer_callback_query),
            "setMyCommands": (parameters.SetMyCommands, self._set_my_commands),
            "deleteMyCommands": (parameters.GetMyCommands, self._delete_my_commands),
            "getMyCommands": (parameters.GetMyCommands, self._get_my_commands),
            "getChatMember": (parameters.GetChatMember, self._get_chat_member),
            "getFile": (parameters.GetFile, self._get_file),
        }

    async def call(self, method: str, parameters: Json) -> object:
        if method not in self.methods:
            raise ApiError(404, "Not Found")
        model, handler = self.methods[method]
        try:
            request = model.model_validate(parameters)
        except ValidationError as error:
            raise _invalid_parameter(error) from error
        return await handler(request)

    async def _get_me(self, _: parameters.Parameters) -> Json:
        return self._world.bot_user | {
            "can_join_groups": True,
            "can_read_all_group_messages": not self._world.privacy_mode,
            "supports_inline_queries": False,
        }

    async def _answer_callback_query(self, request: parameters.AnswerCallbackQuery) -> bool:
        press = self._world.presses.get(request.callback_query_id)
        if not press or press.answered:
            raise ApiError.bad_request("query is too old and response timeout expired or query ID is invalid")
        if utf16_length(request.text) > MAX_CALLBACK_ANSWER:
            raise ApiError.bad_request("MESSAGE_TOO_LONG")
        press.answered = True
        press.answer = request.text
        return True

    async def _set_my_commands(self, request: parameters.SetMyCommands) -> bool:
        if request.scope.chat_id is not None:
            self._world.known_chat(request.scope.chat_id)
        self._world.menus.set(request.scope, request.language_code, request.commands)
        return True

    async def _delete_my_commands(self, request: parameters.GetMyCommands) -> bool:
        self._world.menus.set(request.scope, request.language_code, [])
        return True

    async def _get_my_commands(self, request: parameters.GetMyCommands) -> list[Json]:
        return [command.model_dump() for command in self._world.menus.get(request.scope, request.language_code)]

    async def _get_file(self, request: parameters.GetFile) -> Json:
        id = request.file_id
        if (content := self._world.files.get(id)) is None:
            raise ApiError.bad_request("invalid file_id")
        if len(content) > MAX_DOWNLOAD_BYTES:
            raise ApiError.bad_request("file is too big")
        return {"file_id": id, "file_unique_id": id, "file_size": len(content), "file_path": FILES + id}

    def file_at(self, path: str) -> bytes | None:
        return self._world.files.get(path.removeprefix(FILES))

    async def _get_chat_member(self, request: parameters.GetChatMember) -> Json:
        chat = self._world.writable_chat(request.chat_id)
        status = "member" if chat.has_member(request.user_id) else "left"
        if request.user_id == self._world.bot_id:
            return {"status": status, "user": self._world.bot_user}
        if isinstance(person := self._world.chats.get(request.user_id), Person):
            return {"status": status, "user": person.user}
        raise ApiError.bad_request("user not found")


def _invalid_parameter(error: ValidationError) -> ApiError:
    problem = error.errors()[0]
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing":
        return ApiError.bad_request(f"{name} is empty")
    if problem["type"] == "extra_forbidden":
        return ApiError.bad_request(f"the sandbox does not imitate the parameter {name}")
    return ApiError.bad_request("chat not found" if name.endswith("chat_id") else f"can't parse {name}")
