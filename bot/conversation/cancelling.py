"""/cancel stops whatever the bot is waiting for: a reply to a prompt, or an application."""

from bot.conversation.reply_target import PROMPTS
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.members import applying
from storage.store import Store
from storage.tables.outbox import MessageKind, Post


def cancel(ctx: WriteContext, incoming: IncomingMessage) -> None:
    prompts = _open_prompts(ctx.store, incoming)
    for prompt in prompts:
        # Deleted and not edited, because Telegram keeps the reply box open for as long as the prompt exists.
        ctx.store.outbox.update(prompt, kind=MessageKind.NOTE, thread=None)
        ctx.messenger.delete(prompt.chat, prompt.message or 0)
    if applying.cancel(ctx.store, incoming.chat):
        words = N_("Application cancelled.")
    elif prompts:
        words = N_("Cancelled. Nothing was changed or sent.")
    else:
        raise Refusal(N_("There is nothing to cancel. To withdraw a question, use the button on its card."))
    ctx.messenger.reply(incoming, ctx.i18n.translate(words, incoming.sender))


def _open_prompts(store: Store, incoming: IncomingMessage) -> list[Post]:
    """Returns the prompts that they have not written since, and the one that /cancel replies to."""
    last = store.handled_messages.latest(incoming.chat, incoming.chat, 1)
    posts = store.outbox.sent_after(incoming.chat, last[0].message if last else 0)
    replied = store.outbox.at(incoming.chat, incoming.reply_to.message) if incoming.reply_to else None
    return [
        post for post in (posts if replied in (None, *posts) else [*posts, replied]) if post and post.kind in PROMPTS
    ]
