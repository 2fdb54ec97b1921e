"""The command menus, by scope and language."""

import re

from bot.sandbox.parameters import BotCommand, Scope
from bot.sandbox.wire import ApiError

COMMAND_NAME = re.compile(r"[a-z0-9_]{1,32}")
MAX_COMMANDS = 100
MAX_DESCRIPTION = 256


class CommandMenus:
    def __init__(self) -> None:
        self._menus: dict[tuple[Scope, str], list[BotCommand]] = {}

    def set(self, scope: Scope, language: str, commands: list[BotCommand]) -> None:
        if len(language) not in (0, 2):
            raise ApiError.bad_request("invalid language code specified")
        if len(commands) > MAX_COMMANDS:
            raise ApiError.bad_request("BOT_COMMANDS_TOO_MUCH")
        if not all(COMMAND_NAME.fullmatch(entry.command) for entry in commands):
            raise ApiError.bad_request("BOT_COMMAND_INVALID")
        if not all(0 < len(entry.description) <= MAX_DESCRIPTION for entry in commands):
            raise ApiError.bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        self._menus[scope, language] = commands

    def get(self, scope: Scope, language: str) -> list[BotCommand]:
        return self._menus.get((scope, language), [])

    def shown_to(self, user_id: int, chat_id: int, language: str) -> list[BotCommand]:
        """Returns the menu that a user sees. The narrowest scope wins, and within it the user's own language."""
        scopes = [
            Scope(type="chat_member", chat_id=chat_id, user_id=user_id),
            Scope(type="chat", chat_id=chat_id),
            Scope(type="all_private_chats" if chat_id == user_id else "all_group_chats"),
            Scope(),
        ]
        menus = (self.get(scope, code) for scope in scopes for code in (language[:2], ""))
        return next(filter(None, menus), [])
