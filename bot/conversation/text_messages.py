"""Works out what a message without a command is, from what it replies to."""

from dataclasses import dataclass

from bot.conversation import drafts, group_talk, new_questions, small_talk
from bot.core.context import ReadContext
from bot.core.events import IncomingMessage
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies import taking
from bot.emergencies.screening import screen_and_alarm, screen_in_question
from bot.matching.live_engines import EngineContext
from bot.members import applying
from bot.moderation import chat_review, community_settings
from bot.questions import answering, follow_ups, fragments
from storage.store import Store
from storage.tables.alerts import Alert
from storage.tables.outbox import MessageKind
from storage.tables.replies import Reply
from storage.tables.threads import Thread


@dataclass(frozen=True)
class Target:
    """What the replied-to message was."""

    kind: MessageKind | None = None
    subject: int = 0
    thread: Thread | None = None
    reply: Reply | None = None
    alert: Alert | None = None


def find_target(store: Store, incoming: IncomingMessage) -> Target:
    if incoming.reply_to is None:
        return Target()
    place = (incoming.chat, incoming.reply_to.message)
    if post := store.outbox.at(*place):
        return Target(
            post.kind,
            post.subject,
            store.threads.get(post.thread or 0),
            store.replies[post.subject] if post.kind in (MessageKind.ANSWER, MessageKind.CORRECTION) else None,
            store.alerts[post.subject]
            if post.kind in (MessageKind.ALERT, MessageKind.REMINDER, MessageKind.TO_PATIENT, MessageKind.TO_MODERATOR)
            else None,
        )
    if attachment := store.attachments.at(*place):
        place = incoming.chat, attachment.anchor
    if reply := store.replies.at(*place):
        return Target(thread=store.threads[reply.thread], reply=reply)
    if addition := store.follow_ups.at(*place) or store.fragments.at(*place):
        return Target(thread=store.threads[addition.thread])
    return Target(thread=store.threads.at(*place))


def run_text(ctx: EngineContext, incoming: IncomingMessage, target: Target) -> None:
    if _is_moderators_business(ctx, incoming, target):
        return
    thread = target.thread
    person = incoming.sender.id if incoming.sender else None
    if target.kind == MessageKind.ASK_PROMPT:
        new_questions.ask_unless_small_talk(ctx, incoming)
    elif thread and thread.asker == person and thread.state != "withdrawn":
        _add_to_own_question(ctx, incoming, thread, target)
    elif thread and incoming.sender and thread.asker != person and _is_an_answer(ctx, incoming, target):
        if ctx.roles.role_of(incoming.sender.id) != "doctor":
            group_talk.screen_aside(ctx, incoming)
        elif thread.needs_doctor and small_talk.says_nothing(incoming):
            raise Refusal(N_("Not sent: that would count as the doctor's answer. Write one, or tap Pass."))
        answering.answer(ctx, incoming, incoming.sender, thread)
    elif target.kind == MessageKind.ERASED and incoming.private and ctx.roles.role_of(incoming.chat):
        raise Refusal(N_("Not sent: that question has been erased."))
    elif incoming.private and (
        application := applying.awaiting_text(ctx, incoming.chat, replied=target.kind == MessageKind.FORM)
    ):
        applying.take_text(ctx, incoming, application)
    else:
        _place_unthreaded(ctx, incoming)


def _is_moderators_business(ctx: EngineContext, incoming: IncomingMessage, target: Target) -> bool:
    """Handles a message to or from a moderator, and returns whether it was one."""
    person = incoming.sender.id if incoming.sender else None
    if target.kind == MessageKind.SETTING_PROMPT:
        community_settings.take_reply(ctx, incoming, target.subject)
    elif not incoming.text and (target.alert or target.kind in (MessageKind.FROM_MODERATOR, MessageKind.TO_ASKER)):
        pass  # These carry text alone, and the sender has been told so.
    elif target.alert and target.kind != MessageKind.TO_MODERATOR:
        taking.write_to_patient(ctx, incoming, target.alert)
    elif target.alert and target.alert.person == person:
        taking.write_to_moderator(ctx, incoming, target.alert)
    elif target.thread and target.kind == MessageKind.TO_ASKER:
        chat_review.write_to_asker(ctx, incoming, target.thread)
    elif target.thread and target.kind in (MessageKind.SUMMARY, MessageKind.SCORES):
        # A moderator who is also a doctor might mean either, and one of them can be public.
        raise Refusal(N_("Not sent. To write to them, tap Message asker."))
    elif target.kind == MessageKind.DOUBT:
        raise Refusal(N_("Not sent. To write to them, tap Raise the alarm, and take the alert."))
    elif target.thread and target.kind == MessageKind.FROM_MODERATOR and target.thread.asker == person:
        chat_review.write_back(ctx, incoming, target.thread, target.subject)
    else:
        return False
    return True


def _add_to_own_question(ctx: EngineContext, incoming: IncomingMessage, thread: Thread, target: Target) -> None:
    if small_talk.is_small_talk(incoming):
        if incoming.private:
            small_talk.respond(ctx, incoming)
    elif not target.reply and not ctx.store.history[thread.question].text:
        if fragments.extend(ctx, incoming, thread):
            screen_in_question(ctx, incoming, thread)
    else:
        follow_ups.follow_up(ctx, incoming, thread, screen_and_alarm(ctx, incoming, thread), target.reply)


def _place_unthreaded(ctx: EngineContext, incoming: IncomingMessage) -> None:
    idle_words = small_talk.says_nothing(incoming)
    if not idle_words and not incoming.reply_to and (thread := fragments.continued_by(ctx, incoming)):
        if fragments.extend(ctx, incoming, thread):
            screen_in_question(ctx, incoming, thread)
    elif not incoming.private:
        group_talk.screen_group_talk(ctx, incoming)
    elif idle_words:
        small_talk.respond(ctx, incoming)
    else:
        drafts.place(ctx, incoming)


def _is_an_answer(ctx: ReadContext, incoming: IncomingMessage, target: Target) -> bool:
    if incoming.private:
        return True
    if (
        not (incoming.sender and target.thread)
        or target.thread.state == "withdrawn"
        or small_talk.says_nothing(incoming)
    ):
        return False
    # Members who remark on somebody's answer are talking among themselves. A clinician who does may be correcting it.
    return ctx.roles.role_of(incoming.sender.id) == "doctor" or (target.thread.state == "open" and target.reply is None)
