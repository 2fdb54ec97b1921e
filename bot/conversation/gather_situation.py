"""Looks up a message's situation: its sender's roles, questions and open conversations."""

from dataclasses import replace

from bot.conversation.reply_target import Target, entry_draft_in_hand, follows_consent, pending_prompt
from bot.conversation.situation import Conversation, Intent, OwnQuestion, Previous, Situation
from bot.conversation.small_talk import says_nothing, without_courtesies
from bot.core.context import ReadContext
from bot.core.events import IncomingMessage
from bot.matching.live_engines import EngineContext
from bot.members import applying
from bot.moderation import direct_messages
from bot.moderation.settings_form import PREFERENCES
from bot.questions.harm_check import why_held
from bot.questions.messages.card import unanswered_question_back
from bot.questions.messages.ping import replies_in_private, unchecked_answer
from bot.questions.messages.question_text import without_contacts
from engines.records import Question
from engines.screening.screener import ReplyKind, Screening
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread

MOST_EARLIER_MESSAGES = 5
QUESTION_MARKS = ("?", "？")
LONGEST_REMARK_BYTES = 200
LONGEST_COMPARED = 600
# These are no new message to anybody, and so do not interrupt a run of messages.
_ASIDES = (Intent.SMALL_TALK, Intent.GROUP_TALK, Intent.STATUS, Intent.TRANSCRIPT)


def gather(
    ctx: EngineContext, incoming: IncomingMessage, screening: Screening, target: Target, previous: Previous | None
) -> Situation:
    person = incoming.person
    if person is None:
        return Situation(incoming, screening, target=target)
    store = ctx.store
    prompt = pending_prompt(ctx, incoming)
    is_banned = store.people.is_banned(person)
    # Most of a group's talk has no part in anything, and needs no more look-ups.
    if not (incoming.private or incoming.command or previous or target != Target() or prompt.kind):
        return Situation(incoming, screening, is_banned=is_banned)
    if not screening.is_question and (rest := without_contacts(incoming.text)) != incoming.text:
        screening = replace(screening, topic="health") if ctx.engines.screener.screen(rest).is_question else screening
    if _is_for_a_support_desk(ctx, incoming, screening, person):
        screening = replace(screening, topic="health")
    own_alerts = store.alerts.open_about(person)
    threads = sorted(store.threads.open_for(person), key=lambda thread: (thread.active_at, thread.id), reverse=True)
    may_be_related = not incoming.command and (screening.is_question if incoming.private else previous is not None)
    return Situation(
        message=incoming,
        screening=screening,
        reply_kind=reply_kind(ctx, incoming),
        may_do_harm=not incoming.private and target.thread is not None and bool(why_held(ctx, incoming.content.text)),
        may_be_corrected=bool(target.thread and unchecked_answer(store, target.thread)),
        policy=ctx.policy,
        role=ctx.roles.role_of(person),
        is_moderator=person in ctx.roles.moderators(),
        is_banned=is_banned,
        target=target,
        prompt=prompt,
        fits_setting=prompt.kind == MessageKind.SETTING_PROMPT and PREFERENCES[prompt.subject].is_surely(incoming.text),
        follows_consent=follows_consent(store, incoming),
        entry_draft=entry_draft_in_hand(ctx, incoming),
        previous=previous,
        questions=[_own_question(ctx, thread, incoming.text if may_be_related else "") for thread in threads],
        has_asked_before=bool(store.threads.latest_of(person)),
        own_alert=next((alert for alert in own_alerts if alert.is_conversation), next(iter(own_alerts), None)),
        moderator_wrote_about=_moderator_wrote_about(ctx, person),
        conversations=conversations_of(ctx, person, target) if incoming.private else (),
        form=applying.form_state(ctx, person) if incoming.private else "none",
    )


def _is_for_a_support_desk(ctx: EngineContext, incoming: IncomingMessage, screening: Screening, person: int) -> bool:
    """Returns whether a patient asks something that is not medical, for which the community has a helper."""
    desks = ctx.engines.models.starter_router.not_medical
    asks = screening.topic == "office" or (screening.topic == "talk" and incoming.text.endswith(QUESTION_MARKS))
    is_to_the_bot = incoming.private or incoming.command == "ask"
    if not (desks and asks and is_to_the_bot) or ctx.roles.role_of(person) or person in ctx.roles.moderators():
        return False
    chances = ctx.engines.route(Question(id="new", text=incoming.text), ctx.engines.read(incoming.text))
    best = next(iter(chances))
    covered = map(ctx.departments.find, ctx.store.people.departments_covered(ctx.clock()))
    return best in desks and chances[best] >= ctx.policy.sure_from and best in covered


def reply_kind(ctx: EngineContext, incoming: IncomingMessage) -> ReplyKind:
    """Returns what a helper's message is. Its form corrects the classifier, which sees a few words with no context."""
    if incoming.media and not incoming.text.endswith(QUESTION_MARKS):
        return "answer"
    if says_nothing(incoming):
        return "ack"
    kind = ctx.engines.check_reply(incoming.text).kind
    # A "thanks" makes the classifier overlook whatever comes with it.
    if kind == "ack" and (rest := without_courtesies(incoming)) != incoming.text.strip():
        check = ctx.engines.check_reply(rest)
        kind = "ack" if "ack" in check.may_be else check.kind
    if any(mark in incoming.text for mark in QUESTION_MARKS):
        return "ask_back" if kind == "ack" else kind
    has_a_figure = any(map(str.isdigit, incoming.text))
    is_long = len(incoming.text.encode()) > LONGEST_REMARK_BYTES
    return "answer" if is_long or (kind == "ask_back" and has_a_figure) else kind


def find_previous(ctx: ReadContext, incoming: IncomingMessage) -> Previous | None:
    """Returns where the sender's last message went, if by their own dates the two were written moments apart."""
    for earlier in ctx.store.handled_messages.latest(incoming.person or 0, incoming.chat, MOST_EARLIER_MESSAGES):
        # In a flood, a question overtakes talk that came before it.
        if earlier.message >= (incoming.message or 0) or earlier.intent in _ASIDES:
            continue
        thread = ctx.store.threads.get(earlier.thread or 0)
        if thread is None or thread.state == "withdrawn":
            return None
        # In a group the time does not start again with each message, or a whole conversation could be taken in.
        since = earlier.sent_at if incoming.private else thread.sent_at
        if incoming.sent_at - since >= ctx.policy.fragment_gap.total_seconds():
            return None
        return Previous(Intent(earlier.intent), thread, ctx.store.replies.get(earlier.reply or 0))
    return None


def conversations_of(ctx: ReadContext, person: int, target: Target) -> list[Conversation]:
    """Returns whom a helper or a moderator may be writing to, the likeliest first."""
    store = ctx.store
    found = [
        Conversation("alert", store.threads.get(alert.thread or 0), alert, public=not alert.in_private)
        for alert in store.alerts.held_by(person)
    ]
    pings = store.pings.answerable_by(person, ctx.clock() - ctx.policy.idle_after)
    open_threads = {ping.thread for ping in pings if ping.state == "open"}
    listed = [thread.id for thread in target.listed if thread.asker != person]
    for number in dict.fromkeys([*listed, *(ping.thread for ping in pings)]):
        thread = store.threads[number]
        if ctx.roles.may_help(person, thread):
            in_exchange = _is_in_exchange(ctx, person, thread)
            public = not replies_in_private(ctx, thread, person)
            found.append(Conversation("ping", thread, None, public, number in open_threads or in_exchange, in_exchange))
    if person in ctx.roles.moderators():
        found += _waiting_askers(ctx, person)
    return sorted(found, key=lambda one: not (one.active or (one.thread and one.thread.id in listed)))


def _is_in_exchange(ctx: ReadContext, helper: int, thread: Thread) -> bool:
    """Returns whether they wrote moments ago, or the asker has written back to their last words."""
    last = next((one for one in reversed(ctx.store.replies.of_thread(thread.id)) if one.sender == helper), None)
    if last is None or last.retracted:
        return False
    if last.answered_back_at:
        return ctx.clock() - last.answered_back_at < ctx.policy.reply_wait
    return ctx.clock() - last.sent_at < ctx.policy.fragment_gap


def _waiting_askers(ctx: ReadContext, moderator: int) -> list[Conversation]:
    """Returns the office questions, and the askers whom this moderator has been writing with."""
    store = ctx.store
    now = ctx.clock()
    found = {
        thread.id: Conversation("asker", thread, active=now - thread.active_at < ctx.policy.reply_wait)
        for thread in store.threads.open_office_questions()
    }
    recent = store.direct_messages.about_questions_since(now - ctx.policy.reply_wait)
    written_to = {one.thread for one in recent if one.sender == moderator and one.from_moderator}
    for number, last in {one.thread: one for one in recent if one.thread in written_to}.items():
        if thread := store.threads.get(number or 0):
            is_live = not last.from_moderator or now - last.sent_at < ctx.policy.fragment_gap
            found[thread.id] = Conversation("asker", thread, active=is_live, in_exchange=is_live)
    return [
        replace(one, public=direct_messages.is_public(store, one.thread))
        for one in found.values()
        if one.thread and one.thread.asker != moderator
    ]


def _moderator_wrote_about(ctx: ReadContext, person: int) -> Thread | None:
    for direct in reversed(ctx.store.direct_messages.about_questions_since(ctx.clock() - ctx.policy.reply_wait)):
        thread = ctx.store.threads.get(direct.thread or 0)
        if thread and thread.asker == person:
            theirs = {thread.id, *(one.id for one in ctx.store.threads.open_for(person))}
            replies = (one for number in theirs for one in ctx.store.replies.visible_in(number))
            is_last_word = all(one.sent_at <= direct.sent_at for one in replies)
            return thread if direct.from_moderator and is_last_word else None
    return None


def _own_question(ctx: EngineContext, thread: Thread, text: str) -> OwnQuestion:
    own_text = ctx.store.history[thread.question].text
    replies = ctx.store.replies.visible_in(thread.id)
    opening = ctx.engines.read(own_text[:LONGEST_COMPARED]) if text and own_text else None
    return OwnQuestion(
        thread=thread,
        length=len(own_text),
        has_replies=bool(replies),
        question_back=unanswered_question_back(ctx.store, thread),
        last_answer=next((one for one in reversed(replies) if one.counts and one.role == "doctor"), None),
        likeness=0 if opening is None else float(opening.vector @ ctx.engines.read(text).vector),
    )
