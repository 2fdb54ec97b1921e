"""The one way into the use cases."""

from bot.conversation import group_talk
from bot.conversation.buttons import run_press
from bot.conversation.commands import COMMANDS, run_command
from bot.conversation.edits import apply_edit
from bot.conversation.text_messages import Target, find_target, run_text
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, ChatEvent, Departure, GroupMoved, IncomingMessage, Reachability
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies import screening
from bot.matching.live_engines import EngineContext
from bot.members.departures import handle_departure
from bot.questions import admission, attachments, fragments, undelivered
from storage.tables.outbox import MessageKind

CANNOT_READ = N_("I cannot read or listen to this myself. If it is urgent, call {emergency} now.")
CANNOT_PASS_ON = N_("I cannot read that or pass it on. Please use words. If it is urgent, call {emergency} now.")


def handle(ctx: EngineContext, event: ChatEvent) -> str:
    """Returns the words to flash in answer to a button."""
    match event:
        case IncomingMessage():
            try:
                _handle_message(ctx, event)
            except Refusal as refusal:
                ctx.messenger.reply(event, ctx.i18n.translate(str(refusal), event.sender))
        case ButtonPress():
            try:
                words = run_press(ctx, event)
            except Refusal as refusal:
                words = str(refusal)
            return ctx.i18n.translate(words, event.sender) if words else ""
        case Reachability():
            undelivered.set_reachable(ctx, event.chat, event.reachable)
        case GroupMoved():
            undelivered.follow_group(ctx, event)
        case Departure():
            handle_departure(ctx, event)
    return ""


def is_mere_talk(ctx: ReadContext, incoming: IncomingMessage) -> bool:
    """Returns whether it has no part in any thread, so that nothing goes wrong if it is handled out of turn."""
    if incoming.private or incoming.command or incoming.edited or incoming.unreadable:
        return False
    return find_target(ctx.store, incoming) == Target() and fragments.continued_by(ctx, incoming) is None


def _handle_message(ctx: EngineContext, incoming: IncomingMessage) -> None:
    if incoming.private and incoming.sender:
        ctx.register(incoming.sender)
        undelivered.set_reachable(ctx, incoming.chat, True)
    else:
        ctx.store.outbox.retry_failed(incoming.chat, ctx.clock())
    if _is_shut_out(ctx, incoming):
        return
    if incoming.edited:
        apply_edit(ctx, incoming)
    elif not attachments.join_album(ctx, incoming):
        target = find_target(ctx.store, incoming)
        _warn_if_unread(ctx, incoming, target)
        if incoming.command:
            run_command(ctx, incoming)
        elif incoming.text or incoming.media:
            run_text(ctx, incoming, target)
    elif incoming.text:
        # A caption on a later photo of an album is a message of its own.
        run_text(ctx, incoming, find_target(ctx.store, incoming))


def _is_shut_out(ctx: EngineContext, incoming: IncomingMessage) -> bool:
    """Returns whether a ban stops this message.

    A banned person is still screened, and keeps their rights over their data.
    """
    command = COMMANDS.get(incoming.command or "")
    if not incoming.sender or not ctx.store.people.is_banned(incoming.sender.id) or (command and command.despite_a_ban):
        return False
    if incoming.private or incoming.command == "ask":
        screening.screen_and_alarm(ctx, incoming)
        raise Refusal(admission.BANNED)
    group_talk.screen_group_talk(ctx, incoming)
    return True


def _warn_if_unread(ctx: WriteContext, incoming: IncomingMessage, target: Target) -> None:
    if not incoming.unreadable or not (incoming.private or incoming.command or target.thread or target.kind):
        return
    answering = target.thread and incoming.sender and target.thread.asker != incoming.sender.id
    is_text_only = target.alert or target.kind in (MessageKind.FROM_MODERATOR, MessageKind.TO_ASKER)
    if not incoming.media or is_text_only:
        if incoming.private or not answering:
            ctx.messenger.reply(incoming, ctx.i18n.translate(CANNOT_PASS_ON, incoming.sender))
    elif not answering:
        ctx.messenger.reply(incoming, ctx.i18n.translate(CANNOT_READ, incoming.sender))


def apologise(ctx: WriteContext, chat: int | None, update_id: int) -> None:
    """Tells the sender and the moderators that an update could not be handled. `chat` is where it spoke to us."""
    if chat:
        words = N_(
            "Sorry, I could not process that, so it has not reached anyone. Please send it again. "
            "If it is urgent, call {emergency}."
        )
        ctx.messenger.send(chat, ctx.i18n.translate(words, chat), urgent=True)
    # One note an hour, edited, so that a fault that hits every message does not bury the alerts.
    hour = int(ctx.clock().timestamp()) // 3600
    notice = N_("⚠️ I could not process a message (update {id}), so it was not screened. The log says why.")
    ctx.messenger.tell_moderators(lambda _: _(notice).format(id=update_id), MessageKind.FAULT, hour)
