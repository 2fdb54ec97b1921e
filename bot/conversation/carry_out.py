"""Does what was decided about a message, and acts on its screening whatever else comes of it."""

from bot.conversation import drafts, group_talk, handled, new_questions, small_talk
from bot.conversation.commands import run_command
from bot.conversation.decide import Decision
from bot.conversation.situation import Intent
from bot.conversation.small_talk import gives_thanks
from bot.core import permissions
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Line, Message, bold, button
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies.screening import Speaker, respond
from bot.library import editing, offering
from bot.matching.live_engines import EngineContext
from bot.members import applying, consent
from bot.moderation import community_settings, direct_messages
from bot.moderation.settings_form import PREFERENCES
from bot.questions import answering, follow_ups, fragments
from bot.questions.messages.card import status, title_for_asker
from engines.screening.screener import ReplyKind, Screening
from engines.speech.model import LONGEST_SECONDS
from storage.tables.threads import Thread

CANNOT_READ = N_("I cannot read or listen to this myself. If it is urgent, call {emergency} now.")
UNHEARD = N_(
    "I could not make out words in this, or it is longer than {minutes} minutes, so I am passing it on unheard. "
    "If it is urgent, call {emergency} now."
)
CANNOT_PASS_ON = N_("I cannot read that or pass it on. Please use words. If it is urgent, call {emergency} now.")
CANNOT_SEE = N_("I cannot see the message that you replied to, since it is in another chat. Please forward it to me.")

REPLY_KINDS: dict[Intent, ReplyKind] = {Intent.ANSWER: "answer", Intent.QUESTION_BACK: "ask_back", Intent.REMARK: "ack"}
_OPENING = (Intent.NEW_QUESTION, Intent.OFFICE_QUESTION)
_ASKERS_WORDS = (*_OPENING, Intent.MORE_OF_QUESTION, Intent.FOLLOW_UP)
ENTRY_WORDS = (Intent.ENTRY_QUESTION, Intent.ENTRY_ANSWER, Intent.ENTRY_ADDITION)
_DIRECT = (Intent.TO_MODERATOR, Intent.FROM_MODERATOR)


def carry_out(
    ctx: EngineContext, incoming: IncomingMessage, screening: Screening, decision: Decision, is_new: bool = True
) -> None:
    """Does it, or raises the `Refusal` that stops it, in which case any advice and alert have gone all the same.

    A message that is not `is_new` is being moved: it has had its alarm, which matters again only to its own question.
    """
    as_screened = screening
    if not is_new and not (screening.urgent and decision.intent in _ASKERS_WORDS):
        screening = Screening(topic=screening.topic)
    if screening.urgent or screening.doubt:
        consent.postpone(ctx.store, incoming.person or 0)
    thread = decision.thread
    # An alarm comes first, so that it takes a question from peers before these words could reach them.
    if decision.intent not in _OPENING:
        respond_to_screening(ctx, incoming, screening, decision)
    intent = Intent.REFUSED
    try:
        if is_new:
            _check_it_can_be_passed_on(ctx, incoming, decision.intent)
        if decision.intent in _OPENING:
            thread = new_questions.ask(ctx, incoming, screening, office=decision.intent == Intent.OFFICE_QUESTION)
            if thread:
                offering.offer(ctx, thread, as_screened, is_new=True)
        else:
            _act(ctx, incoming, screening, decision)
        intent = decision.intent
    finally:
        if decision.intent in _OPENING:
            respond(ctx, incoming, screening, "self", thread)
        if decision.intent != Intent.GROUP_TALK or screening.urgent or screening.doubt:
            handled.record(ctx, incoming, intent, thread, decision.reply)
    if thread and intent in (*_OPENING, Intent.ANSWER):
        consent.ask_once(ctx, incoming, thread)


def respond_to_screening(
    ctx: WriteContext, incoming: IncomingMessage, screening: Screening, decision: Decision
) -> None:
    thread = decision.thread
    is_a_bare_value = decision.intent == Intent.CONSENT or (
        decision.intent == Intent.SETTING and PREFERENCES[decision.subject].is_surely(incoming.text)
    )
    # "999" as a setting, and "call 999" to somebody in danger, say nothing of the moderator's own state.
    if is_a_bare_value or (decision.intent == Intent.FROM_MODERATOR and decision.alert):
        return
    speaker: Speaker = "self"
    if decision.intent in (Intent.FORM, Intent.SETTING, Intent.LOOKUP):
        speaker = "form"
    elif decision.intent in ENTRY_WORDS:
        # An entry may be about an emergency. Should it be their own, they have the advice and moderators the words.
        respond(ctx, incoming, screening, "form")
        speaker = "responder"
    elif decision.intent == Intent.FROM_MODERATOR:
        speaker = "responder" if thread and thread.urgent else "helper"
    elif decision.intent == Intent.UNCLEAR and ctx.store.alerts.held_by(incoming.chat):
        speaker = "responder"
    elif decision.intent == Intent.UNCLEAR and _answers_an_emergency(ctx, incoming, screening, thread):
        # Should it be their own after all, they have the advice, and one tap raises the alarm.
        respond(ctx, incoming, screening, "form")
        speaker = "responder"
    elif decision.intent in REPLY_KINDS:
        speaker = "responder" if _answers_an_emergency(ctx, incoming, screening, thread) else "helper"
    is_own = thread and thread.asker == incoming.person and thread.state != "withdrawn"
    is_barred = incoming.person and ctx.store.people.is_banned(incoming.person)
    alert = (
        decision.alert
        if decision.intent == Intent.TO_MODERATOR and decision.alert and not decision.alert.closed
        else None
    )
    respond(ctx, incoming, screening, speaker, thread if is_own and not is_barred else None, alert)


def _act(ctx: EngineContext, incoming: IncomingMessage, screening: Screening, decision: Decision) -> None:
    thread = decision.thread
    match decision.intent:
        case Intent.COMMAND | Intent.LOOKUP:
            run_command(ctx, incoming)
        case Intent.BARE_ASK:
            new_questions.prompt_for_question(ctx, incoming)
        case Intent.MORE_OF_QUESTION if thread:
            fragments.extend(ctx, incoming, thread)
            offering.offer(ctx, thread, screening, is_new=False)
        case Intent.FOLLOW_UP if thread:
            offering.after_follow_up(ctx, thread, screening)
            # A word of thanks to a helper who has gone is no reason to ping another.
            matters = screening.urgent or screening.is_question or not gives_thanks(incoming)
            follow_ups.follow_up(
                ctx, incoming, thread, decision.reply, guessed=decision.guessed, needs_a_reader=matters
            )
        case Intent.ANSWER | Intent.QUESTION_BACK | Intent.REMARK if thread:
            answering.send_reply(ctx, incoming, thread, REPLY_KINDS[decision.intent], decision.guessed)
        case Intent.TO_MODERATOR:
            direct_messages.to_moderator(ctx, incoming, decision.alert, thread)
            if thread and decision.also_to_doctors and (incoming.text or incoming.media):
                follow_ups.follow_up(ctx, incoming, thread, decision.reply, guessed=True, with_receipt=False)
        case Intent.FROM_MODERATOR:
            moderator = permissions.require_moderator(ctx, incoming.sender)
            direct_messages.to_person(ctx, moderator, incoming, decision.alert, thread)
        case Intent.STATUS:
            _tell_status(ctx, incoming, thread)
        case Intent.SMALL_TALK:
            accepting = offering.accepting_button(ctx, incoming.chat) if gives_thanks(incoming) else []
            small_talk.respond(ctx, incoming, accepting or drafts.likeliest_place(ctx, incoming))
        case Intent.GROUP_TALK:
            group_talk.offer_help(ctx, incoming, screening)
        case Intent.FORM:
            applying.take_text(ctx, incoming)
        case Intent.SETTING:
            community_settings.take_reply(ctx, incoming, decision.subject)
        case Intent.CONSENT:
            consent.ask_for_a_tap(ctx, incoming, drafts.likeliest_place(ctx, incoming) if incoming.private else [])
        case Intent.ENTRY_QUESTION:
            editing.take_text(ctx, incoming, decision.subject, "question")
        case Intent.ENTRY_ANSWER:
            editing.take_text(ctx, incoming, decision.subject, "answer")
        case Intent.ENTRY_ADDITION:
            editing.add_to_answer(ctx, incoming, decision.subject)
        case Intent.UNCLEAR:
            is_responding = ctx.store.alerts.held_by(incoming.chat) or _answers_an_emergency(
                ctx, incoming, screening, thread
            )
            is_their_emergency = screening.urgent and not is_responding
            drafts.ask_where(ctx, incoming, is_their_emergency, is_pressing=screening.urgent or thread is not None)
        case _:
            raise Refusal(decision.refusal)


def _check_it_can_be_passed_on(ctx: WriteContext, incoming: IncomingMessage, intent: Intent) -> None:
    """Refuses what cannot be relayed, and warns of what will be relayed unread or in part."""
    if intent in (Intent.GROUP_TALK, Intent.COMMAND, Intent.LOOKUP, Intent.REFUSED, Intent.BARE_ASK):
        return
    is_carried = incoming.media or (incoming.personal_media and intent in _DIRECT)
    if incoming.unreadable and not is_carried:
        raise Refusal(CANNOT_PASS_ON)
    if incoming.media and (intent in _ASKERS_WORDS or (incoming.unheard and intent == Intent.TO_MODERATOR)):
        words = UNHEARD if incoming.unheard else CANNOT_READ
        ctx.messenger.reply(incoming, ctx.i18n.translate(words, incoming.sender, minutes=LONGEST_SECONDS // 60))
    if incoming.replies_elsewhere and not incoming.quotation.text:
        ctx.messenger.reply(incoming, ctx.i18n.translate(CANNOT_SEE, incoming.sender))


def _tell_status(ctx: WriteContext, incoming: IncomingMessage, asked_about: Thread | None) -> None:
    person = incoming.person or 0
    threads = (
        [asked_about] if asked_about else ctx.store.threads.open_for(person) or ctx.store.threads.latest_of(person)
    )
    _ = ctx.i18n.for_reader(incoming.sender)
    lines: list[Line | str] = []
    for thread in threads:
        if incoming.private or thread.chat == incoming.chat:
            lines += [bold(title_for_asker(ctx, thread, _)), status(ctx.store, thread, _)]
    lines.append(ctx.i18n.translate(N_("If it is urgent, call {emergency}."), incoming.sender))
    buttons = [[button(_("Send it to doctors"), "move", "new", 0)]]
    if incoming.private:
        buttons.append(drafts.likeliest_place(ctx, incoming))
    ctx.messenger.reply(incoming, Message(lines, buttons, silent=True))


def _answers_an_emergency(
    ctx: WriteContext, incoming: IncomingMessage, screening: Screening, thread: Thread | None
) -> bool:
    """Returns whether a doctor's alarming words are explained by the question that they are about."""
    if thread is None or not thread.urgent or ctx.roles.role_of(incoming.person or 0) != "doctor":
        return False
    # Nothing that a doctor says of a medical emergency explains a risk of their own suicide.
    return not screening.crisis or any(alert.crisis for alert in ctx.store.alerts.of_thread(thread.id))
