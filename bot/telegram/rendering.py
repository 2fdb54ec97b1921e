"""From a row of the outbox to one call of the Bot API."""

from telegram import (
    Bot,
    BotCommandScopeChat,
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    InputFile,
    LinkPreviewOptions,
    ReplyParameters,
)
from telegram.constants import ParseMode

from bot.telegram.formatting import as_html
from storage.tables.outbox import Body, Post

# A preview would make Telegram's servers fetch a link from somebody's private question.
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


async def send_or_edit(bot: Bot, post: Post, body: Body) -> int | None:
    """Returns the id of the message that now stands for the post."""
    if "delete" in body:
        await bot.delete_message(post.chat, post.message or 0)
        return None
    if "menu" in body:
        scope = BotCommandScopeChat(post.chat)
        await (
            bot.set_my_commands(list(map(tuple, body["menu"])), scope)
            if body["menu"]
            else bot.delete_my_commands(scope)
        )
        return None
    if "copy" in body:
        return post.message or await _copy(bot, post, body)
    if "file" in body:
        document = InputFile(body["content"].encode(), body["file"])
        return (await bot.send_document(post.chat, document, caption=body["caption"], write_timeout=60)).message_id
    return await _write(bot, post, body)


async def _copy(bot: Bot, post: Post, body: Body) -> int:
    # The caption is replaced, since the text travels in a message of its own, where it can be edited.
    copy = await bot.copy_message(
        post.chat,
        body["from"],
        body["copy"],
        caption=body["caption"],
        message_thread_id=post.topic,
        disable_notification=True,
        reply_parameters=_replying(post),
    )
    return copy.message_id


async def _write(bot: Bot, post: Post, body: Body) -> int:
    """Sends the text, or edits it if it is already out."""
    text = as_html(body["lines"])
    rows = [
        [InlineKeyboardButton(label, callback_data=data or None, url=url or None) for label, data, url in row]
        for row in body.get("buttons", [])
    ]
    keyboard = InlineKeyboardMarkup(rows) if rows else None
    if post.message:
        await bot.edit_message_text(
            text,
            post.chat,
            post.message,
            parse_mode=ParseMode.HTML,
            reply_markup=keyboard,
            link_preview_options=_NO_PREVIEW,
        )
        return post.message
    # Not `send_message`, which fails once the message is out if it cannot parse the one that was replied to.
    request = {
        "chat_id": post.chat,
        "text": text,
        "parse_mode": ParseMode.HTML,
        "reply_markup": ForceReply(selective=post.chat < 0) if body.get("asks_for_reply") else keyboard,
        "link_preview_options": _NO_PREVIEW,
        "disable_notification": body["silent"],
        "message_thread_id": post.topic,
        "reply_parameters": _replying(post),
    }
    return int((await bot.do_api_request("sendMessage", request))["message_id"])


def _replying(post: Post) -> ReplyParameters | None:
    return ReplyParameters(post.reply_to, allow_sending_without_reply=True) if post.reply_to else None
