"""Someone edits a message. Whatever it became follows the edit, and an edit that changes nothing is no news."""

from datetime import timedelta

from bot.conversation import handled
from bot.conversation.carry_out import respond_to_screening
from bot.conversation.decide import ENTRY_PARTS, Decision, decide
from bot.conversation.gather_situation import gather
from bot.conversation.handled import Change
from bot.conversation.new_questions import take_back_if_advert
from bot.conversation.reply_target import entry_draft_in_hand, find_target
from bot.conversation.send_results import sync_holder
from bot.conversation.situation import Intent
from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from bot.core.messenger import Place
from bot.core.outgoing import Message
from bot.core.permissions import EDIT_WENT_NOWHERE
from bot.emergencies import alerts
from bot.emergencies.alerts import new_dangers
from bot.emergencies.messages import advice
from bot.emergencies.screening import is_screened, screen
from bot.library import editing, offering
from bot.matching.live_engines import EngineContext
from bot.questions import answering, attachments, fragments
from engines.screening.screener import Screening
from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.replies import columns_of
from storage.tables.threads import Thread

# Telegram reports some old messages as edited, such as when somebody reacts to them.
STALE_AFTER = timedelta(days=2)
LONGEST_READ_TOGETHER = 800


def apply_edit(ctx: EngineContext, incoming: IncomingMessage) -> None:
    store = ctx.store
    change = handled.record_edit(store, incoming)
    if change == "none" or not (incoming.text or incoming.media):
        return
    decision = _part_of_an_entry(ctx, incoming) or _what_it_became(store, incoming)
    if decision.intent == Intent.GROUP_TALK and not is_screened(store, incoming):
        return
    question = fragments.question_at(store, incoming)
    if decision.intent == Intent.MORE_OF_QUESTION and question:
        attachments.replace_edited(ctx, incoming, question.message)
        fragments.edit(ctx, incoming, question)
    screening = screen(ctx, incoming, question_so_far(store, question, incoming) if question else "")
    if _predates_an_erasure(store, incoming):
        ctx.recent.forget(incoming.person or 0, incoming.chat)
        _turn_away(ctx, incoming, screening)
        return
    if _is_news(ctx, incoming, screening, change):
        respond_to_screening(ctx, incoming, screening, decision)
        if (screening.urgent or screening.doubt) and not store.handled_messages.at(incoming.chat, incoming.message):
            handled.record(ctx, incoming, decision.intent)
    if question:
        if change == "words":
            take_back_if_advert(ctx, store.threads[question.id], screening)
        offering.offer(ctx, store.threads[question.id], screening, is_new=False)
    if not (incoming.person and store.people.is_banned(incoming.person)):
        _follow(ctx, incoming, decision)
        if decision.intent == Intent.GROUP_TALK:
            _hold_if_harmful(ctx, incoming, screening)


def question_so_far(store: Store, thread: Thread, incoming: IncomingMessage) -> str:
    """Returns the end of a question with this message, whose signs add up unless they have raised their alarm."""
    if store.alerts.of_thread(thread.id):
        return ""
    text = store.history[thread.question].text
    return (text if incoming.edited else f"{text}\n{incoming.text}").strip()[-LONGEST_READ_TOGETHER:]


def _part_of_an_entry(ctx: ReadContext, incoming: IncomingMessage) -> Decision | None:
    """Returns the part of the draft in hand that the message was written for, if any."""
    known = ctx.store.handled_messages.at(incoming.chat, incoming.message)
    draft = entry_draft_in_hand(ctx, incoming)
    for prompt, intent in ENTRY_PARTS.items():
        if known and draft and known.intent == intent:
            asked_at = [post.message or 0 for post in ctx.store.outbox.about(prompt, draft.id)]
            return Decision(intent, subject=draft.id) if asked_at and max(asked_at) < known.message else None
    return None


def _hold_if_harmful(ctx: EngineContext, incoming: IncomingMessage, screening: Screening) -> None:
    """Treats talk under a question as a held answer, once an edit has made it one."""
    situation = gather(ctx, incoming, screening, find_target(ctx.store, incoming), None)
    decision = decide(situation)
    if situation.may_do_harm and decision.intent == Intent.ANSWER and decision.thread:
        answering.send_reply(ctx, incoming, decision.thread, "answer", guessed=False)


def _what_it_became(store: Store, incoming: IncomingMessage) -> Decision:
    attachment = store.attachments.at(incoming.chat, incoming.message)
    place = incoming.chat, incoming.message
    if direct := store.direct_messages.at(*place):
        intent = Intent.FROM_MODERATOR if direct.from_moderator else Intent.TO_MODERATOR
        return Decision(intent, store.threads.get(direct.thread or 0), alert=store.alerts.get(direct.alert or 0))
    if reply := store.replies.at(*place) or (attachment and store.replies.at(attachment.chat, attachment.anchor)):
        return Decision(Intent.ANSWER, store.threads[reply.thread], reply)
    if (thread := fragments.question_at(store, incoming)) and thread.state != "withdrawn":
        return Decision(Intent.MORE_OF_QUESTION, thread)
    if added := store.follow_ups.at(*place):
        return Decision(Intent.FOLLOW_UP, store.threads[added.thread])
    if store.drafts.at(*place):
        return Decision(Intent.UNCLEAR)
    return Decision(Intent.REFUSED if incoming.private or incoming.command == "ask" else Intent.GROUP_TALK)


def _follow(ctx: EngineContext, incoming: IncomingMessage, decision: Decision) -> None:
    store = ctx.store
    place = incoming.chat, incoming.message
    words = columns_of(incoming.content)
    if decision.reply:
        answering.correct(ctx, incoming, decision.reply)
        return
    if decision.intent in ENTRY_PARTS.values():
        part: editing.EntryPart = "question" if decision.intent == Intent.ENTRY_QUESTION else "answer"
        editing.take_text(ctx, incoming, decision.subject, part)
        return
    attachment = store.attachments.at(*place)
    is_kept = decision.intent not in (Intent.REFUSED, Intent.GROUP_TALK)
    if is_kept or attachment:
        attachments.replace_edited(ctx, incoming, incoming.message)
    if added := store.follow_ups.at(*place):
        store.follow_ups.update(added, **words)
        # Doctors who are called to an emergency must see what made it one.
        if added.audience == "author" and store.threads[added.thread].urgent:
            store.follow_ups.update(added, audience="doctors")
    if (direct := store.direct_messages.at(*place)) and not direct.taken_back:
        store.direct_messages.update(direct, **words)
    if draft := store.drafts.at(*place):
        store.drafts.update(draft, **words)
    if is_kept or attachment:
        sync_holder(ctx, incoming.chat, attachment.anchor if attachment else incoming.message)
    elif decision.intent == Intent.REFUSED and _is_fresh(ctx, incoming):
        _say_it_went_nowhere(ctx, incoming)


def _is_news(ctx: WriteContext, incoming: IncomingMessage, screening: Screening, change: Change) -> bool:
    """Returns whether the edit shows a danger that has not been dealt with. If not, an open alert gets its words."""
    alert = ctx.store.alerts.covering(incoming.chat, incoming.person, incoming.message)
    if alert is None:
        return change == "words"
    if change == "words" and screening.urgent and new_dangers(alert, screening):
        return True
    if not alert.closed and change == "words":
        alerts.add_words(ctx.store, alert, incoming.content.text)
        alerts.show(ctx, alert)
    return False


def _predates_an_erasure(store: Store, incoming: IncomingMessage) -> bool:
    is_known = store.handled_messages.at(incoming.chat, incoming.message) is not None
    erased_at = None if is_known or not incoming.person else store.erasure.log.time_of("telegram", incoming.person)
    return erased_at is not None and incoming.sent_at <= erased_at.timestamp()


def _turn_away(ctx: WriteContext, incoming: IncomingMessage, screening: Screening) -> None:
    """Keeps nothing of words that were erased. If they have really been edited since, their sender is told so."""
    erased_at = ctx.store.erasure.log.time_of("telegram", incoming.person or 0)
    if erased_at and incoming.edited_at > erased_at.timestamp() and (incoming.private or screening.urgent):
        _ = ctx.i18n.for_writer(incoming.text, incoming.sender)
        lines = [*(advice(ctx, screening, _) if screening.urgent else []), _(EDIT_WENT_NOWHERE)]
        ctx.messenger.reply(incoming, Message(lines))


def _is_fresh(ctx: ReadContext, incoming: IncomingMessage) -> bool:
    return ctx.clock().timestamp() - incoming.edited_at < STALE_AFTER.total_seconds()


def _say_it_went_nowhere(ctx: WriteContext, incoming: IncomingMessage) -> None:
    place = Place(incoming.chat, incoming.topic, incoming.message)
    words = ctx.i18n.translate(EDIT_WENT_NOWHERE, incoming.sender)
    ctx.messenger.send_to(place, words, MessageKind.UNSENT_EDIT, incoming.message)
