"""The one-time link that signs a moderator in to the console."""

from datetime import timedelta

from bot.core import permissions
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message

LINK_LIFETIME = timedelta(minutes=10)


def send_console_link(ctx: WriteContext, incoming: IncomingMessage) -> None:
    moderator = permissions.require_moderator(ctx, incoming.sender)
    _ = ctx.i18n.for_reader(incoming.sender)
    words = _("This opens the console. It works once, within ten minutes. Do not pass it on.")
    ctx.messenger.send(moderator, Message([words, issue_link(ctx, moderator)]))


def issue_link(ctx: WriteContext, moderator: int) -> str:
    secret = ctx.store.login_tokens.issue("link", moderator, ctx.clock() + LINK_LIFETIME)
    return f"{ctx.bot.console_url}/login/{secret}"
