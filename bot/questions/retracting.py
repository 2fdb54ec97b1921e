"""An answer is taken down, by its author or by a moderator."""

from bot.core import permissions
from bot.core.events import ButtonPress
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from bot.questions import waves
from bot.questions.messages.answer import attribution
from bot.questions.scoring import rescore
from storage.tables.outbox import MessageKind
from storage.tables.replies import Reply


def retract(ctx: EngineContext, press: ButtonPress, id: int) -> str:
    reply = permissions.visible_reply(ctx.store, id)
    if reply.sender != press.sender.id:
        raise Refusal(N_("Only its author can retract an answer."))
    take_down(ctx, reply, hidden=False)
    return N_("Retracted. The patient is being told.")


def take_down(ctx: EngineContext, reply: Reply, hidden: bool) -> None:
    thread = ctx.store.threads[reply.thread]
    was_accepted = any(one.accepted and one.id == reply.answer for one in ctx.store.history[thread.question].answers)
    report = reply.report and "settled"
    ctx.store.replies.update(reply, retracted=True, hidden=hidden, score=None, words=[], report=report)
    ctx.store.history.remove_answer(thread.question, reply.answer)
    rescore(ctx, thread)
    _ = ctx.i18n.for_reader(thread.asker)
    if hidden:
        words = _("A moderator removed the answer to #{number} from {who}. Please do not rely on it.")
    else:
        words = _("The answer to #{number} from {who} was retracted. Please do not rely on it.")
    notice = words.format(number=thread.id, who=attribution(reply, _, signed=False))
    ctx.messenger.tell_asker(thread, notice)
    # Its own message is redrawn, unless it is in a chat that the thread has since left.
    strays = [post for post in ctx.store.outbox.about(MessageKind.ANSWER, reply.id) if post.chat != thread.chat]
    for post in ctx.store.outbox.about(MessageKind.CORRECTION, reply.id) + strays:
        ctx.messenger.rewrite(post, notice)
    doctors_left = any(other.role == "doctor" for other in ctx.store.replies.visible_in(thread.id))
    if not doctors_left and (was_accepted or (thread.state == "open" and not thread.needs_doctor)):
        waves.restart(ctx, thread, with_peers=False)
