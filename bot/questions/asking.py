"""Opens a question's thread, and widens it when the asker wants more people."""

import uuid

from bot.core.context import WriteContext
from bot.core.events import ButtonPress, IncomingMessage, Sender
from bot.core.permissions import Refusal, own_open_thread, own_thread
from bot.core.translation import N_
from bot.matching.languages import language_of_question
from bot.matching.live_engines import EngineContext
from bot.questions import attachments, departments, waves
from bot.questions.fragments import NO_WORDS
from bot.questions.messages.moderator_summary import send_summary
from engines.records import Question
from storage.tables.threads import Thread


def open_thread(ctx: EngineContext, incoming: IncomingMessage, sender: Sender, office: bool, advert: bool) -> Thread:
    """Opens a question, which goes to the moderators if it is an `office` one, and otherwise to doctors."""
    now = ctx.clock()
    asker = ctx.register(sender)
    author = ctx.store.members.enrol(asker.id, now).id
    content = incoming.content
    title = "" if content.text else NO_WORDS
    question = Question(id=uuid.uuid4().hex, author=author, asked_at=now, title=title, text=content.text)
    ctx.store.history.save(question, "chat", incoming.private, None if incoming.private else incoming.chat)
    attachments.keep(ctx.store, incoming)
    department, suggestions = departments.guess(ctx, question)
    thread = Thread(
        question=question.id,
        asker=asker.id,
        chat=incoming.chat,
        topic=incoming.topic,
        message=incoming.message,
        formatting=list(content.runs),
        private=incoming.private,
        peers_welcome=not incoming.private,
        office=office,
        needs_doctor=not office,
        department=department,
        suggestions=suggestions,
        advert=advert,
        language=language_of_question(content.text, ctx.i18n.language_of(sender)),
        sent_at=incoming.sent_at,
        opened_at=now,
        active_at=now,
    )
    ctx.store.threads.add(thread)
    ctx.changes.touch(thread.id)
    if office:
        send_summary(ctx, thread, ctx.roles.moderators())
    else:
        waves.restart(ctx, thread)
    return thread


def send_to_doctors(ctx: WriteContext, press: ButtonPress, number: int) -> str:
    """Makes an office question a health question after all."""
    thread = own_thread(ctx.store, press, number)
    _require_no_advert(thread)
    if thread.office and thread.state != "withdrawn":
        waves.restart(ctx, thread)
    return N_("It goes to the doctors.")


def also_ask_peers(ctx: WriteContext, press: ButtonPress, number: int) -> str:
    thread = own_open_thread(ctx.store, press, number)
    if thread.urgent:
        raise Refusal(N_("This may be urgent, so it stays with doctors."))
    if not thread.peers_welcome:
        ctx.store.threads.update(thread, peers_welcome=True, peers_owed=ctx.policy.wave_size)
        ctx.changes.touch(thread.id)
        waves.end_library_wait(ctx, thread)
    return N_("Fellow patients will be asked as they are free. They will not see your name.")


def ask_another_doctor(ctx: WriteContext, press: ButtonPress, number: int) -> str:
    thread = own_open_thread(ctx.store, press, number)
    _require_no_advert(thread)
    if not thread.needs_doctor:
        waves.restart(ctx, thread, with_peers=False)
    return N_("I am looking for another doctor.")


def _require_no_advert(thread: Thread) -> None:
    if thread.advert:
        raise Refusal(N_("A moderator will look at it first."))
