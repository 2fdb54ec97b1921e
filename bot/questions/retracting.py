"""An answer is taken down, by its author or by a moderator."""

from bot.core import permissions
from bot.core.events import ButtonPress
from bot.core.messenger import askers_place
from bot.core.outgoing import Message, bold, naming, of_person, quote
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from bot.questions import answering
from bot.questions.messages.answer import attribution
from storage.rich_text import RichText
from storage.tables.outbox import MessageKind, Priority
from storage.tables.replies import Reply, columns_of


def retract(ctx: EngineContext, press: ButtonPress, id: int) -> str:
    reply = permissions.visible_reply(ctx.store, id)
    if reply.sender != press.sender.id:
        raise Refusal(N_("Only its author can retract an answer."))
    take_down(ctx, reply, hidden=False)
    return N_("Retracted. The patient is being told.")


def take_down(ctx: EngineContext, reply: Reply, hidden: bool) -> None:
    """Takes a reply out of the asker's chat. One that is `hidden` keeps its words, for moderators."""
    thread = ctx.store.threads[reply.thread]
    place = askers_place(thread, reply.private)
    counted = reply.counts
    was_read = reply.delivery == "delivered"
    words = columns_of(reply.content if hidden else RichText())
    ctx.store.replies.update(
        reply, retracted=True, hidden=hidden, score=None, words=[], report=reply.report and "settled", **words
    )
    answering.withdraw_effects(ctx, reply, counted)
    _ = ctx.i18n.for_reader(thread.asker)
    if hidden:
        news = _("A moderator removed the answer to #{number} from {who}. Please do not rely on it.")
    else:
        news = _("The answer to #{number} from {who} was retracted. Please do not rely on it.")
    notice = Message(
        [naming(news.format(number=thread.id, who=attribution(reply, _, signed=False)), of_person(reply.sender))]
    )
    # Its own message is brought up to date with the thread's, unless it is in a chat that the thread has since left.
    strays = [post for post in ctx.store.outbox.about(MessageKind.ANSWER, reply.id) if post.chat != place.chat]
    for post in ctx.store.outbox.about(MessageKind.CORRECTION, reply.id) + strays:
        ctx.messenger.rewrite(post, notice, Priority.CORRECTION)
    if was_read:
        ctx.messenger.send_to(
            place, notice, MessageKind.CORRECTION, reply.id, thread=thread.id, priority=Priority.CORRECTION, anew=True
        )


def put_back(ctx: EngineContext, reply: Reply) -> None:
    """Undoes a moderator's hiding. A reply that was held, or rejected, waits for its review again."""
    thread = ctx.store.threads[reply.thread]
    review = "held" if reply.review == "rejected" else reply.review
    ctx.store.replies.update(reply, retracted=False, hidden=False, review=review)
    ctx.changes.touch(thread.id)
    if review == "held" or reply.delivery != "delivered":
        return
    answering.confirm_delivery(ctx, reply)
    _ = ctx.i18n.for_reader(thread.asker)
    for post in ctx.store.outbox.about(MessageKind.CORRECTION, reply.id):
        ctx.messenger.rewrite(post, _("An answer to #{number} was removed for a while.").format(number=thread.id))
    news = _("A moderator has put back the answer to #{number} from {who}.")
    title = bold(news.format(number=thread.id, who=attribution(reply, _, signed=False)))
    # The author's own message in a group was deleted, so its words come with this.
    notice = Message([title, quote(reply.content if reply.chat < 0 else "", of_person(reply.sender))])
    place = askers_place(thread, reply.private)
    ctx.messenger.send_to(place, notice, MessageKind.CORRECTION, reply.id, thread=thread.id, anew=True)
