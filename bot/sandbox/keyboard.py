"""Telegram's checks of a message's buttons."""

from typing import Any

from bot.sandbox.markup import LINK_SCHEMES
from bot.sandbox.wire import ApiError, Json

MAX_CALLBACK_BYTES = 64
MAX_BUTTONS = 100
MAX_BUTTONS_IN_ROW = 8


def checked_markup(markup: Json | None, *, editing: bool = False) -> Json:
    """Returns an inline keyboard, a ForceReply, or nothing."""
    if not markup:
        return {}
    if "inline_keyboard" in markup:
        rows = _checked_rows(markup["inline_keyboard"])
        return {"inline_keyboard": rows} if rows else {}
    if editing or not markup.get("force_reply"):
        raise ApiError.bad_request("inline keyboard expected")
    return markup


def _checked_rows(rows: Any) -> list[list[Json]]:
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise ApiError.bad_request('field "inline_keyboard" of the InlineKeyboardMarkup must be an Array of Arrays')
    if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_BUTTONS_IN_ROW for row in rows):
        raise ApiError.bad_request("reply markup is too long")
    return [[_checked_button(button) for button in row] for row in rows if row]


def _checked_button(button: Any) -> Json:
    if not isinstance(button, dict) or not button.get("text"):
        raise ApiError.bad_request("can't parse inline keyboard button: Can't find field \"text\"")
    if url := button.get("url"):
        if not str(url).startswith(LINK_SCHEMES):
            raise ApiError.bad_request(f"inline keyboard button URL '{url}' is invalid: Unsupported URL protocol")
    elif not button.get("callback_data"):
        raise ApiError.bad_request(
            "can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard"
        )
    elif len(str(button["callback_data"]).encode()) > MAX_CALLBACK_BYTES:
        raise ApiError.bad_request("BUTTON_DATA_INVALID")
    return button
