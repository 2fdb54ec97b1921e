"""A speaker sees what the bot has heard, and can correct it."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from bot.conversation import handled
from bot.conversation.edits import apply_edit
from bot.conversation.recordings import kept_words
from bot.conversation.reply_target import find_target, pending_prompt
from bot.conversation.situation import Intent
from bot.core.context import WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.messenger import Place
from bot.core.outgoing import Line, Message, of_person, of_question, quote
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies.screening import respond
from bot.matching.live_engines import EngineContext
from bot.questions import waves
from bot.questions.messages.question_text import correcting_button, for_helpers
from engines.screening.screener import Screening
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.outbox import Mention, MessageKind, Post, Priority
from storage.tables.threads import Thread

NOT_KEPT = N_("I no longer have that recording, so there is nothing to correct. Please write it as a new message.")
LEAST_LIKENESS_TO_REPLACE = 0.6
_PIECES = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


def say_listening(ctx: WriteContext, note: IncomingMessage) -> None:
    """Answers a recording that is meant for the bot at once. The message later becomes its card or its transcript."""
    is_asked_for = MessageKind.ASK_PROMPT in (find_target(ctx.store, note).kind, pending_prompt(ctx, note).kind)
    if note.private or note.command == "ask" or is_asked_for:
        words = ctx.i18n.translate(N_("🎙 Listening… If it is urgent, call {emergency} now."), note.sender)
        _send(ctx, note, Message([words], silent=True), MessageKind.TRANSCRIPT)


def show(ctx: WriteContext, note: IncomingMessage) -> None:
    """Shows the transcript of a recording that has been handled. A new question's card shows its own."""
    store = ctx.store
    place = note.chat, note.message
    shown = _posts(store, MessageKind.TRANSCRIPT, *place)
    if thread := store.threads.at(*place):
        if shown and not store.outbox.about(MessageKind.CARD, thread.id):
            store.outbox.update(shown[0], kind=MessageKind.CARD, subject=thread.id, thread=thread.id)
        else:
            take_back(ctx, *place)
        return
    spoken = note.content.spoken_part()
    is_addition = store.fragments.at(*place) or store.follow_ups.at(*place)
    if not (spoken.text and (note.private or is_addition)):
        take_back(ctx, *place)
        return
    _ = ctx.i18n.for_reader(note.sender)
    # In a conversation with a moderator, a new message is the better correction: an edit would notify nobody.
    may_correct = kept_words(store, *place) and not store.direct_messages.at(*place)
    buttons = [correcting_button(note.message, _)] if note.message and may_correct else []
    message = Message([quote(spoken, *_whose(store, note))], [buttons], silent=True)
    _send(ctx, note, message, MessageKind.TRANSCRIPT)


def take_back(ctx: WriteContext, chat: int, message: int | None) -> None:
    for kind in (MessageKind.TRANSCRIPT, MessageKind.TRANSCRIPT_PROMPT):
        for post in _posts(ctx.store, kind, chat, message):
            ctx.messenger.take_back(post)


def prompt_for_correction(ctx: WriteContext, press: ButtonPress, message: int) -> None:
    recording = ctx.store.attachments.at(press.chat, message)
    spoken = (kept_words(ctx.store, press.chat, message) or RichText()).spoken_part()
    if not (recording and spoken.text):
        raise Refusal(NOT_KEPT)
    if recording.sender != press.sender.id:
        raise Refusal(N_("That button is for somebody else."))
    _ = ctx.i18n.for_reader(press.sender)
    note = IncomingMessage(press.chat, message, press.sender, "", press.topic)
    # Telegram copies text in this style with one tap.
    copyable = quote(RichText.of([(spoken.text, ["code"], "")]), *_whose(ctx.store, note))
    lines: list[Line | str] = [
        _("Reply with what you said, or only what I got wrong. Tap the words to copy them."),
        copyable,
    ]
    # It does not force a reply, since Telegram would then refuse the edit that erases it.
    _send(ctx, note, Message(lines), MessageKind.TRANSCRIPT_PROMPT, anew=True)


def correct(ctx: EngineContext, typed: IncomingMessage, screening: Screening, message: int) -> None:
    """Takes typed words as an edit of a recording's transcript, so that all that it became follows."""
    kept = kept_words(ctx.store, typed.chat, message) or RichText()
    heard = kept.spoken_part()
    handled.record(ctx, typed, Intent.TRANSCRIPT if heard.text else Intent.REFUSED)
    if not heard.text:
        respond(ctx, typed, screening)
        raise Refusal(NOT_KEPT)
    if _may_replace(ctx.store, heard, typed, message):
        spoken = RichText.transcript(typed.text, automatic=False)
    else:
        spoken = RichText.join([heard, RichText.transcript(f"✏️ {typed.text}", automatic=False)])
    note = replace(typed.saying(kept.with_spoken_part(spoken)), message=message, reply_to=None, edited_at=typed.sent_at)
    # What was misheard must not be screened together with what was said.
    ctx.recent.forget(typed.person or 0, typed.chat)
    apply_edit(ctx, note)
    thread = ctx.store.threads.at(typed.chat, message)
    if thread and thread.office and not thread.advert and thread.state == "open" and screening.is_question:
        waves.restart(ctx, thread)
    show(ctx, note)
    ctx.messenger.reply(typed, Message([ctx.i18n.translate(N_("Corrected. Thank you."), typed.sender)], silent=True))


def _may_replace(store: Store, heard: RichText, typed: IncomingMessage, message: int) -> bool:
    """Returns whether typed words are the transcript over again. Any others, such as "10 mg, not 100", are added to it.

    The recording still says what it said. So a transcript stays if it is what shows contact details, or what a harm
    check reads.
    """
    reply = store.replies.at(typed.chat, message)
    if (reply and reply.role != "doctor") or for_helpers(heard, typed.private and not reply) != heard:
        return False
    before, after = (_PIECES.findall(one.lower()) for one in (heard.text, typed.text))
    return SequenceMatcher(None, before, after).ratio() >= LEAST_LIKENESS_TO_REPLACE


def _send(ctx: WriteContext, note: IncomingMessage, message: Message, kind: MessageKind, anew: bool = False) -> None:
    place = Place(note.chat, note.topic, note.message)
    ctx.messenger.send_to(place, message, kind, note.message, priority=Priority.ANSWER, anew=anew)


def _posts(store: Store, kind: MessageKind, chat: int, message: int | None) -> list[Post]:
    return [post for post in store.outbox.about(kind, message or 0) if post.chat == chat]


def _whose(store: Store, note: IncomingMessage) -> list[Mention]:
    """Returns the speaker, and the question with which their words are withdrawn or erased."""
    thread = _thread_of(store, note)
    return [of_person(note.person), *([of_question(thread)] if thread else [])]


def _thread_of(store: Store, note: IncomingMessage) -> Thread | None:
    known = store.handled_messages.at(note.chat, note.message)
    return store.threads.get(known.thread or 0) if known else None
