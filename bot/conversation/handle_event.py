"""The one way into the use cases."""

from bot.conversation import transcripts
from bot.conversation.buttons import run_press
from bot.conversation.carry_out import carry_out
from bot.conversation.decide import decide
from bot.conversation.edits import apply_edit, question_so_far
from bot.conversation.gather_situation import find_previous, gather
from bot.conversation.new_questions import meant_by_ask
from bot.conversation.recordings import is_aside
from bot.conversation.reply_target import Target, find_target
from bot.conversation.send_results import sync_holder
from bot.conversation.situation import Intent, Previous
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, ChatEvent, Departure, GroupMoved, IncomingMessage, Reachability
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies.screening import is_screened, screen
from bot.matching.live_engines import EngineContext
from bot.members import invitations, reachability
from bot.members.departures import handle_departure
from bot.questions import attachments
from engines.screening.screener import Screening
from storage.tables.outbox import MessageKind, Priority


def handle(ctx: EngineContext, event: ChatEvent) -> str:
    """Returns the words to flash in answer to a button."""
    match event:
        case IncomingMessage():
            try:
                _handle_message(ctx, event)
            except Refusal as refusal:
                ctx.messenger.reply(event, ctx.i18n.translate(str(refusal), event.sender))
            if event.attached and event.attached.is_speech and not event.edited:
                transcripts.show(ctx, event)
        case ButtonPress():
            try:
                words = run_press(ctx, event)
            except Refusal as refusal:
                words = str(refusal)
            return ctx.i18n.translate(words, event.sender) if words else ""
        case Reachability():
            reachability.set_reachable(ctx, event.chat, event.reachable)
        case GroupMoved():
            reachability.follow_group(ctx, event)
        case Departure():
            handle_departure(ctx, event)
    return ""


def is_mere_talk(ctx: ReadContext, incoming: IncomingMessage) -> bool:
    """Returns whether it has no part in any thread, so that nothing goes wrong if it is handled out of turn."""
    return not (incoming.edited or incoming.unreadable) and is_aside(ctx, incoming)


def _handle_message(ctx: EngineContext, incoming: IncomingMessage) -> None:
    """Screens a message, decides what it is, and does that."""
    if incoming.edited:
        apply_edit(ctx, incoming)
        return
    if incoming.private and incoming.sender:
        ctx.register(incoming.sender)
        reachability.set_reachable(ctx, incoming.chat, True)
        # An import or the settings may have changed their roles.
        ctx.changes.people.add(incoming.chat)
    else:
        ctx.store.outbox.retry_failed(incoming.chat, ctx.clock())
    incoming = meant_by_ask(ctx.store, incoming)
    if anchor := attachments.join_album(ctx.store, incoming):
        sync_holder(ctx, incoming.chat, anchor)
        # A caption on a later item of an album is a message of its own.
        if not incoming.text:
            return
    target = find_target(ctx.store, incoming)
    previous = find_previous(ctx, incoming)
    screening = _screen(ctx, incoming, target, previous)
    decision = decide(gather(ctx, incoming, screening, target, previous))
    if decision.intent == Intent.TRANSCRIPT:
        transcripts.correct(ctx, incoming, screening, decision.subject)
    else:
        carry_out(ctx, incoming, screening, decision)


def _screen(ctx: EngineContext, incoming: IncomingMessage, target: Target, previous: Previous | None) -> Screening:
    is_an_invitation = incoming.command == "start" and incoming.text.startswith(invitations.PREFIX)
    if is_an_invitation or not (is_screened(ctx.store, incoming) or target != Target()):
        return Screening(topic="talk")
    is_typing = previous and previous.intent in (Intent.NEW_QUESTION, Intent.MORE_OF_QUESTION) and incoming.text
    return screen(
        ctx, incoming, question_so_far(ctx.store, previous.thread, incoming) if previous and is_typing else ""
    )


def apologise(ctx: WriteContext, chat: int | None, update_id: int) -> None:
    """Tells the sender and the moderators that an update could not be handled. `chat` is where it spoke to us."""
    if chat:
        words = N_(
            "Sorry, I could not process that, so it has not reached anyone. Please send it again. "
            "If it is urgent, call {emergency}."
        )
        ctx.messenger.send(chat, ctx.i18n.translate(words, chat), priority=Priority.EMERGENCY)
    # One note an hour, edited, so that a fault that hits every message does not bury the alerts.
    hour = int(ctx.clock().timestamp()) // 3600
    notice = N_("⚠️ I could not process a message (update {id}), so it was not screened. The log says why.")
    ctx.messenger.tell_moderators(lambda _: _(notice).format(id=update_id), MessageKind.FAULT, hour)
