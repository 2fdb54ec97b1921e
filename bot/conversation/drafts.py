"""Private text that replies to nothing. It is a new question, unless it could belong to something open."""

from bot.conversation import new_questions
from bot.core import permissions
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage, Sender
from bot.core.outgoing import Message, button, preview
from bot.core.permissions import Refusal
from bot.core.recent_messages import HELD_FOR
from bot.core.translation import N_
from bot.emergencies import alarms, doubts
from bot.emergencies.screening import screen, screen_and_alarm
from bot.matching.live_engines import EngineContext
from bot.questions import answering, attachments, follow_ups
from engines.screening.screener import Screening
from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.replies import Draft
from storage.tables.threads import Thread

MOST_THREADS_OFFERED = 5


def place(ctx: EngineContext, incoming: IncomingMessage) -> None:
    own = ctx.store.threads.open_for(incoming.chat)
    pings = ctx.store.pings.answerable_by(incoming.chat, ctx.clock() - ctx.policy.idle_after)
    if not own and not pings:
        new_questions.ask(ctx, incoming)
        return
    screening = screen(ctx, incoming)
    if screening.urgent and not pings:
        # No time to ask where it belongs.
        if ongoing := next((thread for thread in own if _is_ongoing(ctx, thread, screening)), None):
            follow_ups.follow_up(ctx, incoming, ongoing, screen_and_alarm(ctx, incoming, ongoing))
        else:
            new_questions.ask(ctx, incoming)
        return
    if screening.urgent:
        alarms.raise_alarm(ctx, incoming, screening, None)

    due_at = ctx.clock() + ctx.policy.draft_wait
    draft = ctx.store.drafts.add(
        Draft(person=incoming.chat, message=incoming.message or 0, text=incoming.text, due_at=due_at)
    )
    attachments.keep(ctx.store, incoming)
    _ = ctx.i18n.for_reader(incoming.sender)
    threads = [ctx.store.threads[id] for id in dict.fromkeys(ping.thread for ping in pings)]
    rows = []
    for thread in threads[:MOST_THREADS_OFFERED] + own[:MOST_THREADS_OFFERED]:
        words = _("Add to #{number}: {text}") if thread in own else _("Answer #{number}: {text}")
        text = preview(ctx.store.history[thread.question].full_text, 24)
        label = words.format(number=thread.id, text=text) + ("" if thread.private else " " + _("(in the group)"))
        rows.append([button(label, "place", draft.id, thread.id)])
    rows.append([button(_("New question"), "place", draft.id, 0), button(_("Discard"), "discard", draft.id)])
    ctx.messenger.send(
        incoming.chat,
        Message([_("Where does this belong?")], rows),
        MessageKind.DRAFT,
        draft.id,
        reply_to=incoming.message,
    )


def _is_ongoing(ctx: ReadContext, thread: Thread, screening: Screening) -> bool:
    """Returns whether an urgent message belongs to this question: it is urgent already, or makes the message so."""
    is_context = bool(screening.conversation) and ctx.clock() - thread.active_at < HELD_FOR
    return thread.private and (thread.urgent or is_context)


def choose(ctx: EngineContext, press: ButtonPress, id: int, number: int) -> None:
    draft = _own_draft(ctx.store, press, id)
    if number == 0:
        _ask(ctx, draft)
        return
    thread = permissions.existing(ctx.store.threads.get(number))
    pinged = any(ping.helper == draft.person for ping in ctx.store.pings.of_thread(number))
    if thread.asker == draft.person and thread.state != "withdrawn":
        incoming = _as_message(ctx.store, draft)
        follow_ups.follow_up(ctx, incoming, thread, screen_and_alarm(ctx, incoming, thread))
    elif pinged:
        answering.answer(ctx, _as_message(ctx.store, draft), press.sender, thread)
    else:
        raise Refusal(permissions.OUT_OF_DATE)
    _finish(ctx, draft, N_("Done."))


def discard(ctx: WriteContext, press: ButtonPress, id: int) -> None:
    draft = _own_draft(ctx.store, press, id)
    doubts.take_back(ctx, draft.person, draft.person, draft.text)
    _finish(ctx, draft, N_("Discarded."))


def place_overdue(ctx: EngineContext) -> None:
    """Sends a patient's unplaced text as a question. A helper's may be an answer, so they are reminded instead."""
    for draft in ctx.store.drafts.due(ctx.clock()):
        if ctx.roles.role_of(draft.person) is None:
            _ask(ctx, draft)
            continue
        ctx.store.drafts.update(draft, due_at=None)
        words = ctx.i18n.translate(N_("This has not been sent. Please choose where it belongs, above."), draft.person)
        ctx.messenger.send(draft.person, words, reply_to=draft.message)


def _own_draft(store: Store, press: ButtonPress, id: int) -> Draft:
    draft = store.drafts.get(id)
    if draft is None or draft.person != press.sender.id:
        raise Refusal(permissions.OUT_OF_DATE)
    return draft


def _as_message(store: Store, draft: Draft) -> IncomingMessage:
    person = store.people[draft.person]
    return IncomingMessage(person.id, draft.message, Sender(person.id, person.name, person.language), draft.text)


def _ask(ctx: EngineContext, draft: Draft) -> None:
    try:
        new_questions.ask(ctx, _as_message(ctx.store, draft))
    except Refusal as refusal:
        _finish(ctx, draft, str(refusal))
    else:
        _finish(ctx, draft, N_("Sent as a new question."))


def _finish(ctx: WriteContext, draft: Draft, outcome: str) -> None:
    ctx.store.drafts.remove(draft)
    ctx.messenger.send(
        draft.person, ctx.i18n.translate(outcome, draft.person), MessageKind.DRAFT, draft.id, edit_only=True
    )
