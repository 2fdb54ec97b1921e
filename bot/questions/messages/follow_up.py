"""A follow-up as a helper sees it, and the receipt that tells the asker what became of it."""

from bot.core.context import ReadContext
from bot.core.delivery import best_of, deliveries
from bot.core.outgoing import Message, bold, button, italic, of_question, quote
from bot.core.translation import N_
from bot.questions.messages.ping import is_shown_in_ping, taken_back, where_a_reply_goes
from bot.questions.messages.question_text import for_helpers, masking_notice
from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.replies import FollowUp
from storage.tables.threads import Thread

TAKEN_OUT = N_("Taken out of #{number}.")


def follow_up_message(ctx: ReadContext, added: FollowUp, thread: Thread, helper: int, silent: bool = False) -> Message:
    _ = ctx.i18n.for_reader(helper)
    if not ctx.roles.may_help(helper, thread):
        return taken_back(thread, None, _)
    is_private_detail = added.chat > 0 > thread.chat
    lines = [
        bold(_("More from the person who asked #{number}").format(number=thread.id)),
        bold(_("🔒 Said in private. Do not repeat it in the group.") if is_private_detail else ""),
        quote(for_helpers(added.content, added.chat > 0), of_question(thread)),
        italic(_("Reply to this message to answer.") + " " + where_a_reply_goes(ctx, thread, helper, _)),
    ]
    return Message(lines, silent=silent)


def follow_up_receipt(ctx: ReadContext, added: FollowUp, thread: Thread) -> Message:
    _ = ctx.i18n.for_reader(thread.asker)
    if thread.state == "withdrawn":
        return Message([_("#{number} is withdrawn.").format(number=thread.id)], silent=True)
    lines = [
        _(_outcome(ctx.store, added, thread)).format(number=thread.id),
        _("Only doctors see it, and they reply here.") if added.chat > 0 > thread.chat else "",
        masking_notice(added.content, added.chat > 0, _),
    ]
    buttons = [button(_("Take it out"), "out", thread.id, added.message)]
    if added.chat > 0:
        buttons.append(button(_("Make it a new question"), "move", "new", 0))
    return Message(lines, [buttons], silent=True)


def _outcome(store: Store, added: FollowUp, thread: Thread) -> str:
    found = best_of(deliveries(store, MessageKind.FOLLOW_UP, added.id, (added.chat, added.message)).values())
    if found == "pending":
        return N_("Added to #{number}. Sending it…")
    # A doctor who is pinged later reads it in the ping.
    is_in_a_ping = any(
        post.delivery == "delivered"
        for ping in store.pings.of_thread(thread.id)
        if ping.id > added.last_ping and is_shown_in_ping(added, ping)
        for post in store.outbox.about(MessageKind.PING, ping.id)
    )
    if found == "delivered" or is_in_a_ping:
        return N_("Added to #{number}. Passed on.")
    if thread.state != "open":
        return N_("Not passed on: this question is closed and its helpers are away. You can /ask a new one.")
    if added.audience == "author":
        return N_("Not passed on: the helper who wrote to you is away.")
    return N_("Added to #{number}. It goes to the next free doctor.")
