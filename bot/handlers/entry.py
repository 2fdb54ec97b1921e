"""The one way into the use cases."""

from bot.handlers.buttons import run_press
from bot.handlers.commands import COMMANDS, run_command
from bot.handlers.text import Target, find_target, run_text
from bot.happenings import Departure, GroupMoved, Happening, Press, Reachability, Said
from bot.language import N_
from bot.life import admission, attachments, delivery, emergencies, fragments, group_talk
from bot.life.editing import apply_edit
from bot.people.departures import see_off
from bot.relay import Refusal, Relay

CANNOT_READ = N_("I cannot read or listen to this myself. If it is urgent, call {emergency} now.")
CANNOT_PASS_ON = N_("I cannot read that or pass it on. Please use words. If it is urgent, call {emergency} now.")


def handle(relay: Relay, happening: Happening) -> str:
    """Returns the words to flash in answer to a button."""
    match happening:
        case Said():
            try:
                _hear(relay, happening)
            except Refusal as refusal:
                relay.reply(happening, relay.worded(str(refusal), happening.sender))
        case Press():
            try:
                words = run_press(relay, happening)
            except Refusal as refusal:
                words = str(refusal)
            return relay.worded(words, happening.sender) if words else ""
        case Reachability():
            delivery.set_reachable(relay, happening.chat, happening.reachable)
        case GroupMoved():
            delivery.follow_group(relay, happening)
        case Departure():
            see_off(relay, happening)
    return ""


def is_mere_talk(relay: Relay, said: Said) -> bool:
    """Whether it has no part in any thread, so that nothing goes wrong if it is handled out of turn."""
    if said.private or said.command or said.edited or said.unreadable:
        return False
    return find_target(relay, said) == Target() and fragments.continued_by(relay, said) is None


def _hear(relay: Relay, said: Said) -> None:
    if said.private and said.sender:
        relay.meet(said.sender)
        delivery.set_reachable(relay, said.chat, True)
    else:
        relay.store.outbox.retry_failed(said.chat, relay.clock())
    if _is_shut_out(relay, said):
        return
    if said.edited:
        apply_edit(relay, said)
    elif not attachments.join_album(relay, said):
        target = find_target(relay, said)
        _warn_if_unread(relay, said, target)
        if said.command:
            run_command(relay, said)
        elif said.text or said.media:
            run_text(relay, said, target)
    elif said.text:
        # A caption on a later photo of an album is a message of its own.
        run_text(relay, said, find_target(relay, said))


def _is_shut_out(relay: Relay, said: Said) -> bool:
    """A banned person is still screened, and keeps their rights over their data."""
    command = COMMANDS.get(said.command or "")
    if not said.sender or not relay.store.people.is_banned(said.sender.id) or (command and command.despite_a_ban):
        return False
    if said.private or said.command == "ask":
        emergencies.watch(relay, said)
        raise Refusal(admission.BANNED)
    group_talk.overhear(relay, said)
    return True


def _warn_if_unread(relay: Relay, said: Said, target: Target) -> None:
    if not said.unreadable or not (said.private or said.command or target.thread or target.kind):
        return
    answering = target.thread and said.sender and target.thread.asker != said.sender.id
    is_text_only = target.alert or target.kind in ("from-moderator", "to-asker")
    if not said.media or is_text_only:
        if said.private or not answering:
            relay.reply(said, relay.worded(CANNOT_PASS_ON, said.sender))
    elif not answering:
        relay.reply(said, relay.worded(CANNOT_READ, said.sender))


def apologise(relay: Relay, chat: int | None, update_id: int) -> None:
    """For an update that could not be handled, so that it is not lost in silence. `chat` is where it spoke to us."""
    if chat:
        words = N_(
            "Sorry, I could not process that, so it has not reached anyone. Please send it again. "
            "If it is urgent, call {emergency}."
        )
        relay.say(chat, relay.worded(words, chat), urgent=True)
    # One note an hour, edited, so that a fault that hits every message does not bury the alerts.
    hour = int(relay.clock().timestamp()) // 3600
    notice = N_("⚠️ I could not process a message (update {id}), so it was not screened. The log says why.")
    relay.tell_moderators(lambda _: _(notice).format(id=update_id), "fault", hour)
