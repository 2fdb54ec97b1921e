"""Someone edits a message. Whatever it became, a question, an answer or a follow-up, follows the edit."""

from bot.conversation import group_talk
from bot.core.events import IncomingMessage
from bot.core.translation import N_
from bot.emergencies import screening
from bot.emergencies.screening import screen_in_question
from bot.matching.live_engines import EngineContext
from bot.questions import answering, fragments
from storage.tables.outbox import MessageKind


def apply_edit(ctx: EngineContext, incoming: IncomingMessage) -> None:
    store = ctx.store
    if not incoming.text:
        return
    if reply := store.replies.at(incoming.chat, incoming.message):
        if reply.role != "doctor":
            group_talk.screen_aside(ctx, incoming)
        answering.correct(ctx, incoming, reply)
    elif (thread := fragments.question_at(ctx.store, incoming)) and thread.state != "withdrawn":
        if fragments.edit(ctx, incoming, thread, store.fragments.at(incoming.chat, incoming.message)):
            screen_in_question(ctx, incoming, thread)
    elif follow_up := store.follow_ups.at(incoming.chat, incoming.message):
        if follow_up.text != incoming.text:
            store.follow_ups.update(follow_up, text=incoming.text)
            thread = store.threads[follow_up.thread]
            if screening.screen_and_alarm(ctx, incoming, None if thread.state == "withdrawn" else thread):
                store.follow_ups.update(follow_up, audience="helpers")
            ctx.changes.touch(thread.id)
    else:
        group_talk.screen_aside(ctx, incoming)
        if draft := store.drafts.at(incoming.chat, incoming.message):
            store.drafts.update(draft, text=incoming.text)
        elif incoming.private or incoming.command == "ask":
            # Not acted on: Telegram also reports edits that changed nothing, such as of a question since erased.
            words = ctx.i18n.translate(
                N_("That edit has not reached anyone. Please send it as a new message."), incoming.sender
            )
            ctx.messenger.send(
                incoming.chat,
                words,
                MessageKind.UNSENT_EDIT,
                incoming.message,
                topic=incoming.topic,
                reply_to=incoming.message,
            )
