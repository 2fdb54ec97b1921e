"""One tap moves a message from where the bot put it to where it was meant, or takes it out."""

from dataclasses import replace
from typing import Literal

from bot.conversation import drafts, handled, new_questions, transcripts
from bot.conversation.carry_out import ENTRY_WORDS, REPLY_KINDS, carry_out
from bot.conversation.decide import Decision
from bot.conversation.gather_situation import reply_kind
from bot.conversation.situation import Intent
from bot.core import permissions
from bot.core.context import WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message, button
from bot.core.permissions import Found, Refusal
from bot.core.translation import N_
from bot.emergencies import doubts
from bot.emergencies.screening import screen
from bot.matching.live_engines import EngineContext
from bot.moderation import direct_messages
from bot.questions import attachments, closing, follow_ups, fragments, queue, retracting
from bot.questions.answering import NOT_THEIRS
from bot.questions.messages.follow_up import TAKEN_OUT
from bot.questions.messages.question_text import question_content
from engines.screening.screener import Screening
from storage.store import Store
from storage.tables.outbox import MessageKind, Priority
from storage.tables.threads import Thread

EntryPlace = Literal["entry-question", "entry-answer", "entry-addition"]
Destination = Literal["new", "add", "answer", "asker", "alert", "alert-in-private", "moderator", "nowhere", EntryPlace]

_OFFERING_A_MOVE = (MessageKind.NOTE, MessageKind.OFFER, MessageKind.CONSENT)

CANNOT_SEE_IT = N_("I can no longer see that message. Please use /ask.")


def move(ctx: EngineContext, press: ButtonPress, destination: Destination, id: int) -> str:
    """Moves the message that the pressed one replies to, which Telegram hands back with the press."""
    pressed = ctx.store.outbox.at(press.chat, press.message)
    draft = ctx.store.drafts.get(pressed.subject) if pressed and pressed.kind == MessageKind.DRAFT else None
    incoming = press.under or (drafts.as_message(ctx.store, draft) if draft else None)
    if incoming is None or not (incoming.content.text or incoming.media or draft or destination == "nowhere"):
        raise Refusal(CANNOT_SEE_IT)
    if incoming.person != press.sender.id:
        raise Refusal(N_("Only the person who wrote it can do that. You can /ask your own question."))
    incoming = replace(incoming, sender=press.sender, topic=press.topic, command=None)
    outcome = _move(ctx, incoming, destination, id)
    if pressed and pressed.kind in _OFFERING_A_MOVE and pressed.priority != Priority.ADVICE:
        ctx.messenger.replace_pressed(press, ctx.i18n.translate(outcome, press.sender))
    return outcome


def take_offer(ctx: EngineContext, press: ButtonPress) -> str:
    return move(ctx, press, "new", 0)


def take_out(ctx: EngineContext, press: ButtonPress, number: int, message: int) -> str:
    """Takes an addition out of the sender's question, and offers to ask it as one of its own."""
    thread = permissions.own_thread(ctx.store, press, number)
    fragment = ctx.store.fragments.at(press.chat, message)
    if added := fragment or ctx.store.follow_ups.at(press.chat, message):
        if added.thread != number:
            raise Refusal(permissions.OUT_OF_DATE)
        incoming = IncomingMessage(press.chat, message, press.sender, added.text, press.topic)
        _unplace(ctx, incoming)
        _forget_words(ctx, incoming)
        if fragment:
            _ = ctx.i18n.for_reader(press.sender)
            buttons = [[button(_("Make it a new question"), "move", "new", 0)]]
            ctx.messenger.reply(incoming, Message([_(TAKEN_OUT).format(number=thread.id)], buttons, silent=True))
    return N_("Taken out.")


def withdraw(ctx: WriteContext, press: ButtonPress, number: int) -> str:
    _withdraw(ctx, permissions.own_open_thread(ctx.store, press, number))
    return N_("Withdrawn. Helpers no longer see it.")


def place_overdue(ctx: EngineContext) -> None:
    """Sends on a draft that may be its sender's own emergency. Any other may be an answer, so they are reminded."""
    for draft in ctx.store.drafts.due(ctx.clock()):
        is_a_patients = not (ctx.roles.role_of(draft.person) or draft.person in ctx.roles.moderators())
        if draft.urgent or is_a_patients:
            try:
                _move(ctx, drafts.as_message(ctx.store, draft), "new", 0)
            except Refusal as refusal:
                drafts.finish(ctx, draft, str(refusal))
        else:
            ctx.store.drafts.update(draft, due_at=None)
            words = N_("This has not been sent. Please choose where it belongs, above.")
            ctx.messenger.send(draft.person, ctx.i18n.translate(words, draft.person), reply_to=draft.message)


def _move(ctx: EngineContext, incoming: IncomingMessage, destination: Destination, id: int) -> str:
    store = ctx.store
    draft = store.drafts.at(incoming.chat, incoming.message)
    if destination == "nowhere":
        _unplace(ctx, incoming)
        _forget_words(ctx, incoming)
        outcome = N_("Discarded.")
    else:
        outcome = N_("Sent as a new question.") if destination == "new" else N_("Done.")
        screening = screen(ctx, incoming)
        decision = _checked_decision(ctx, incoming, screening, destination, id)
        if not _is_there_already(store, incoming, decision):
            # What it was is undone only once it is sure to be taken where it is going.
            whole = _unplace(ctx, incoming)
            carry_out(ctx, whole, screening, decision, is_new=False)
    if draft:
        drafts.finish(ctx, draft, outcome)
    return outcome


def _checked_decision(
    ctx: EngineContext, incoming: IncomingMessage, screening: Screening, destination: Destination, id: int
) -> Decision:
    """Returns the decision that a button stands for, if its sender may send the message there."""
    person = incoming.person or 0
    if destination == "new":
        new_questions.check_may_ask(ctx, incoming, screening)
        return Decision(Intent.NEW_QUESTION)
    if destination in ENTRY_WORDS:
        return _only_if(incoming.private, Decision(Intent(destination), subject=id))
    if destination in ("alert", "alert-in-private", "moderator"):
        alert = permissions.existing(ctx.store.alerts.get(id))
        thread = ctx.store.threads.get(alert.thread or 0)
        if destination == "moderator":
            return Decision(Intent.TO_MODERATOR, thread, alert=_only_if(alert.person == person, alert))
        permissions.require_moderator(ctx, incoming.sender)
        if destination == "alert-in-private":
            ctx.store.alerts.update(alert, in_private=True)
        return Decision(Intent.FROM_MODERATOR, thread, alert=alert)
    thread = permissions.existing(ctx.store.threads.get(id))
    if destination == "asker":
        permissions.require_moderator(ctx, incoming.sender)
        return Decision(Intent.FROM_MODERATOR, thread)
    if destination == "add":
        is_another = (thread.chat, thread.message) != (incoming.chat, incoming.message)
        _only_if(thread.asker == person and thread.state != "withdrawn" and is_another, thread)
        return Decision(Intent.FOLLOW_UP, thread, guessed=True)
    if not ctx.roles.may_help(person, thread):
        raise Refusal(NOT_THEIRS)
    is_pinged = any(ping.helper == person for ping in ctx.store.pings.of_thread(thread.id))
    _only_if(incoming.private and (is_pinged or queue.may_take(ctx, person, thread)), thread)
    intents = {kind: intent for intent, kind in REPLY_KINDS.items()}
    return Decision(intents[reply_kind(ctx, incoming)], thread)


def _only_if(is_allowed: bool, found: Found) -> Found:
    return permissions.existing(found if is_allowed else None)


def _is_there_already(store: Store, incoming: IncomingMessage, decision: Decision) -> bool:
    """Returns whether an earlier tap has done it."""
    known = store.handled_messages.at(incoming.chat, incoming.message)
    if decision.intent == Intent.NEW_QUESTION:
        thread = fragments.question_at(store, incoming)
        return thread is not None and thread.state != "withdrawn"
    return known is not None and (known.intent, known.thread) == (
        decision.intent,
        decision.thread and decision.thread.id,
    )


def _unplace(ctx: EngineContext, incoming: IncomingMessage) -> IncomingMessage:
    """Takes a message from wherever it went. Returns it with all its words, which may be those of a whole question."""
    store = ctx.store
    place = incoming.chat, incoming.message
    media = [replace(one, id=0, anchor=incoming.message or 0) for one in store.attachments.anchored_at(*place)]
    if fragment := store.fragments.at(*place):
        fragments.take_out(ctx, fragment)
    if added := store.follow_ups.at(*place):
        incoming = incoming.saying(added.content)
        follow_ups.take_out(ctx, added)
    if (direct := store.direct_messages.at(*place)) and not direct.taken_back:
        incoming = incoming.saying(direct.content)
        direct_messages.take_back(ctx, direct)
        store.direct_messages.update(direct, message=None)
        _unsettle(ctx, store.threads.get(direct.thread or 0))
    if reply := store.replies.at(*place):
        if not reply.retracted:
            retracting.take_down(ctx, reply, hidden=False)
        store.replies.update(reply, message=0)
    if thread := store.threads.at(*place):
        incoming = incoming.saying(question_content(store, thread))
        if thread.state != "withdrawn":
            _withdraw(ctx, thread)
        store.threads.update(thread, message=None)
    # An album's later items come with no press, so they are carried over under new ids.
    attachments.remove_with(ctx, *place)
    for attachment in media:
        store.attachments.add(attachment)
    return incoming


def _unsettle(ctx: WriteContext, thread: Thread | None) -> None:
    """Reopens an office question once no moderator's reply to it stands."""
    if thread is None or thread.state != "settled":
        return
    if not any(one.from_moderator and not one.taken_back for one in ctx.store.direct_messages.of_thread(thread.id)):
        ctx.store.threads.update(thread, state="open")
        ctx.changes.touch(thread.id)


def _forget_words(ctx: WriteContext, incoming: IncomingMessage) -> None:
    attachments.remove_with(ctx, incoming.chat, incoming.message)
    transcripts.take_back(ctx, incoming.chat, incoming.message)
    doubts.take_back(ctx, incoming.chat, incoming.person or 0, incoming.text)
    handled.record(ctx, incoming, Intent.REFUSED)


def _withdraw(ctx: WriteContext, thread: Thread) -> None:
    closing.withdraw(ctx, thread)
    doubts.take_back(ctx, thread.chat, thread.asker, ctx.store.history[thread.question].text, thread)
