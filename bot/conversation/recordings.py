"""Finds the recording whose words an event needs, and puts those words into the event."""

from dataclasses import replace

from bot.conversation.gather_situation import find_previous
from bot.conversation.reply_target import Target, find_target, pending_prompt
from bot.core.context import ReadContext
from bot.core.events import ButtonPress, ChatEvent, IncomingMessage
from bot.emergencies.screening import is_screened
from bot.questions.messages.question_text import first_message
from storage.rich_text import RichText
from storage.store import Store

_MOVING = ("move", "offer")


def kept_words(store: Store, chat: int, message: int | None) -> RichText | None:
    """Returns a message's words as they now stand wherever it went, or None if they are kept nowhere."""
    reply = store.replies.at(chat, message)
    direct = store.direct_messages.at(chat, message)
    holder = (
        store.fragments.at(chat, message)
        or store.follow_ups.at(chat, message)
        or (reply if reply and not reply.retracted else None)
        or (direct if direct and not direct.taken_back else None)
        or store.drafts.at(chat, message)
    )
    if holder:
        return holder.content
    thread = store.threads.at(chat, message)
    return first_message(store, thread) if thread and thread.state != "withdrawn" else None


def recording_in(event: ChatEvent) -> IncomingMessage | None:
    """Returns the voice or video note that an event is, or that it sends somewhere by a tap or an /ask."""
    if isinstance(event, ButtonPress):
        return _own_recording(event.under, event.sender.id) if event.action in _MOVING else None
    if not isinstance(event, IncomingMessage):
        return None
    asked_about = _own_recording(event.reply_to, event.person) if event.command == "ask" else None
    return _own_recording(event, event.person) or asked_about


def needs_transcribing(store: Store, event: ChatEvent, note: IncomingMessage) -> bool:
    if note.edited or kept_words(store, note.chat, note.message) is not None:
        return False
    return note is not event or is_screened(store, note) or find_target(store, note) != Target()


def is_aside(ctx: ReadContext, event: ChatEvent) -> bool:
    """Returns whether it is said in a group to nobody in particular, and has no part in any thread."""
    if not isinstance(event, IncomingMessage) or event.private or event.command:
        return False
    return find_target(ctx.store, event) == pending_prompt(ctx, event) == Target() and not find_previous(ctx, event)


def with_words(store: Store, event: ChatEvent, note: IncomingMessage, transcript: str | None) -> ChatEvent | None:
    """Returns the event with its recording's words: those that are kept, or else a new `transcript`.

    It returns None for an edit that brings no words. Telegram reports a reaction to a recording as one.
    """
    kept = kept_words(store, note.chat, note.message) or RichText()
    if note.edited and not (note.text or kept.text):
        return None
    if (spoken := kept.spoken_part()).text:
        heard = note.with_transcript(spoken)
    elif transcript is not None:
        heard = note.with_transcript(RichText.transcript(transcript))
    else:
        return event
    if isinstance(event, ButtonPress):
        return replace(event, under=heard)
    return replace(event, reply_to=heard) if isinstance(event, IncomingMessage) and event is not note else heard


def _own_recording(message: IncomingMessage | None, person: int | None) -> IncomingMessage | None:
    return message if message and message.media and message.media.is_speech and message.person == person else None
