"""Shows an asker the entry that asks the same, and offers doctors the closest one to send or adapt."""

from bot.core import permissions
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Button, Line, Message, button, of_approver, quote
from bot.core.permissions import Refusal
from bot.core.pickers import short_key
from bot.core.translation import N_
from bot.library.messages import offer_message
from bot.matching.library_index import LibraryMatch
from bot.matching.live_engines import EngineContext
from bot.questions import answering, closing, waves
from engines.screening.screener import Screening
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.library import LibraryEntry
from storage.tables.outbox import MessageKind, Priority
from storage.tables.threads import Thread

# A longer question has details that no general entry covers.
LONGEST_MATCHED = 2000


def may_get_an_entry(screening: Screening) -> bool:
    return not (screening.urgent or screening.doubt)


def offer(ctx: EngineContext, thread: Thread, screening: Screening, is_new: bool) -> None:
    """Matches a question as it now reads. With a close match, a new one's pings wait for the asker's tap."""
    if thread.state != "open" or not thread.needs_doctor:
        return
    text = ctx.store.history[thread.question].text
    may_match = ctx.engines.library.entries and 0 < len(text) <= LONGEST_MATCHED and not thread.urgent
    is_calm = may_match and may_get_an_entry(screening) and not _may_be_in_danger(ctx, thread)
    found = ctx.engines.library.match(ctx.engines.read(text)) if is_calm else LibraryMatch()
    entry, closest = found.same, found.closest
    ctx.store.threads.update(thread, entry=entry.id if entry else None, closest_entry=closest.id if closest else None)
    ctx.changes.touch(thread.id)
    # What a photo shows is no part of the match.
    has_media = bool(ctx.store.attachments.anchored_at(thread.chat, thread.message))
    is_close = found.is_close and not has_media and ctx.store.library.get_offered(thread.entry) == entry
    if is_close and is_new:
        ctx.store.threads.update(
            thread, wave=0, doctors_owed=0, peers_owed=0, next_wave_at=ctx.clock() + ctx.policy.library_wait
        )
    elif not is_close:
        waves.end_library_wait(ctx, thread)


def after_follow_up(ctx: WriteContext, thread: Thread, screening: Screening) -> None:
    """Lets the pings go, since the asker has more to say than the entry covers."""
    if not may_get_an_entry(screening):
        ctx.store.threads.update(thread, entry=None, closest_entry=None)
    waves.end_library_wait(ctx, thread)


def accepting_button(ctx: ReadContext, person: int) -> list[Button]:
    """Returns That answers it, for somebody who gives thanks while their newest question shows an entry."""
    _ = ctx.i18n.for_reader(person)
    return [
        button(_("That answers it"), "enough", thread.id)
        for thread in ctx.store.threads.open_for(person)[:1]
        if _may_accept(ctx.store, thread) and not ctx.store.replies.visible_in(thread.id)
    ]


def accept_entry(ctx: WriteContext, press: ButtonPress, number: int) -> str:
    thread = permissions.own_thread(ctx.store, press, number)
    if thread.state != "library":
        if not _may_accept(ctx.store, thread):
            raise Refusal(permissions.OUT_OF_DATE)
        closing.end(ctx, thread, "library")
    return N_("Thank you. Take care.")


def ask_anyway(ctx: WriteContext, press: ButtonPress, number: int) -> str:
    thread = permissions.own_thread(ctx.store, press, number)
    if thread.state == "library":
        waves.restart(ctx, thread)
    waves.end_library_wait(ctx, permissions.open_thread(ctx.store, number))
    return N_("It goes to the doctors.")


def send_entry(ctx: EngineContext, press: ButtonPress, ping_id: int, key: str) -> str:
    """Sends the closest entry's answer as the doctor's own."""
    thread, entry = _offered_in(ctx, press, ping_id, key)
    own = [reply for reply in ctx.store.replies.of_thread(thread.id) if reply.sender == press.sender.id]
    if not any(reply.text == entry.text and not reply.retracted for reply in own):
        words = IncomingMessage(press.sender.id, None, press.sender, entry.text, formatting=entry.formatting)
        answering.send_reply(ctx, words, thread, "answer", guessed=False)
    return N_("It is being sent as your answer.")


def adapt_entry(ctx: WriteContext, press: ButtonPress, ping_id: int, key: str) -> None:
    """Hands the doctor the entry's answer to copy, and prompts for their own."""
    thread, entry = _offered_in(ctx, press, ping_id, key)
    _ = ctx.i18n.for_reader(press.sender)
    to_copy = RichText.of([(entry.text, ["pre"], "")])
    lines: list[Line | str] = [_("Tap this to copy it, and change what you need:"), quote(to_copy, of_approver(entry))]
    ctx.messenger.send(press.sender.id, Message(lines, silent=True), thread=thread.id)
    answering.prompt_for_answer(ctx, press, ping_id)


def sync_offer(ctx: WriteContext, thread: Thread) -> None:
    is_wanted = not (thread.urgent or thread.office) and thread.state != "withdrawn"
    entry = ctx.store.library.get_offered(thread.entry) if is_wanted else None
    ctx.messenger.tell_asker(
        thread,
        offer_message(ctx, thread, entry),
        MessageKind.LIBRARY_OFFER,
        thread.id,
        edit_only=entry is None,
        priority=Priority.ROUTINE if entry else Priority.CORRECTION,
    )
    if entry is None and thread.state == "library":
        # They are relying on it, and an edit would notify nobody.
        message = offer_message(ctx, thread, None)
        ctx.messenger.tell_asker(
            thread, message, MessageKind.LIBRARY_OFFER, thread.id, serial=1, priority=Priority.CORRECTION
        )


def _may_be_in_danger(ctx: ReadContext, thread: Thread) -> bool:
    """Returns whether the asker has an open emergency or a recent doubt, so that a calm question needs a person."""
    since = thread.opened_at - ctx.policy.exchange_gap
    is_doubted = any(doubt.noted_at >= since for doubt in ctx.store.doubts.of_sender(thread.chat, thread.asker))
    return is_doubted or bool(ctx.store.alerts.open_about(thread.asker))


def _may_accept(store: Store, thread: Thread) -> bool:
    return thread.state == "open" and not thread.urgent and store.library.get_offered(thread.entry) is not None


def _offered_in(ctx: ReadContext, press: ButtonPress, ping_id: int, key: str) -> tuple[Thread, LibraryEntry]:
    """Returns the ping's thread and entry, if the entry still reads as the doctor saw it."""
    ping, thread = permissions.own_ping(ctx, press, ping_id)
    entry = ctx.store.library.get_offered(thread.closest_entry)
    if entry is None or ping.role != "doctor" or thread.urgent or short_key(entry.text) != key:
        raise Refusal(permissions.OUT_OF_DATE)
    return thread, entry
