"""Decides what a message is. It is one pure function of the message and its situation.

The classifier sees a few words with no context, and is often wrong about them. So no guess loses anything: the sender
is told where their words went, and can move them with one tap.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.conversation.reply_target import Target
from bot.conversation.situation import Intent, OwnQuestion, Situation
from bot.conversation.small_talk import gives_thanks, greets, says_nothing, says_yes_or_no
from bot.core.recent_messages import HELD_FOR
from bot.core.translation import N_
from bot.emergencies.alerts import new_dangers
from bot.questions.admission import BANNED
from bot.questions.fragments import LONGEST_QUESTION
from storage.tables.alerts import Alert
from storage.tables.outbox import MessageKind
from storage.tables.replies import Reply
from storage.tables.threads import Thread

# Longer words that ask nothing of doctors still deserve a person's eyes.
LONGEST_SMALL_TALK_BYTES = 120
# More than this, straight after an answer, is a question of its own.
LONGEST_AFTERTHOUGHT_BYTES = 80
LONGEST_NUDGE_BYTES = 30

_REPLY_INTENTS = {"answer": Intent.ANSWER, "ask_back": Intent.QUESTION_BACK, "ack": Intent.REMARK}
_OWN_WORDS = (Intent.NEW_QUESTION, Intent.MORE_OF_QUESTION, Intent.FOLLOW_UP)
ENTRY_PARTS = {
    MessageKind.ENTRY_QUESTION_PROMPT: Intent.ENTRY_QUESTION,
    MessageKind.ENTRY_ANSWER_PROMPT: Intent.ENTRY_ANSWER,
}
_REFUSALS = {
    MessageKind.HELD: N_("Not sent. Tap Publish or Reject, or reply to the question itself to answer it."),
    MessageKind.ENTRY: N_("Not sent. To change an entry, use its buttons."),
    MessageKind.DOUBT: N_("Not sent. To write to them, tap Raise the alarm, and take the alert."),
    MessageKind.REMINDER: N_("Not sent. Take the emergency that you mean, and then write to them."),
    # A moderator who is also a doctor might mean either, and one of them can be public.
    MessageKind.SUMMARY: N_("Not sent. To write to them, tap Message asker."),
    MessageKind.SCORES: N_("Not sent. To write to them, tap Message asker."),
}
DESPITE_A_BAN = ("learning", "language", "privacy", "mydata", "forget")
FORGOTTEN = N_("Not sent: I no longer have that question.")


@dataclass(frozen=True)
class Decision:
    intent: Intent
    thread: Thread | None = None
    """For an unclear message, the live emergency that it may be answering."""
    reply: Reply | None = None
    """The helper's reply that a follow-up responds to."""
    alert: Alert | None = None
    guessed: bool = False
    """The sender did not say where it goes."""
    also_to_doctors: bool = False
    """Words for a moderator that tell of the person's state."""
    subject: int = 0
    """The setting or the library draft that it fills in, or the recording whose transcript it corrects."""
    refusal: str = ""


def decide(s: Situation) -> Decision:
    message = s.message
    if s.is_banned:
        return _while_banned(s)
    if message.command == "ask":
        return _asked_outright(s)
    if message.command == "faq" and message.private and (s.role == "doctor" or s.is_moderator):
        return Decision(Intent.LOOKUP)
    # "/help I can't breathe" is a cry for help before it is a command.
    if message.command and not (message.private and s.screening.urgent):
        return Decision(Intent.COMMAND)
    if _answers_consent(s):
        return Decision(Intent.CONSENT)
    if decision := _by_target(s, s.target):
        return decision
    is_retyping = s.prompt.kind == MessageKind.TRANSCRIPT_PROMPT and message.private and not message.reply_to
    if is_retyping and (decision := _by_target(s, s.prompt)):
        return decision
    return _in_private(s) if message.private else _in_a_group(s)


def _while_banned(s: Situation) -> Decision:
    """They keep their rights over their data, and can still talk with a moderator who has reached out."""
    if s.message.command in DESPITE_A_BAN:
        return Decision(Intent.COMMAND)
    if s.target.direction == "to-moderator" and _is_theirs(s, s.target):
        return Decision(Intent.TO_MODERATOR, s.target.thread, alert=s.target.alert)
    if s.message.private and not s.message.command:
        if s.own_alert and s.own_alert.is_conversation:
            return Decision(Intent.TO_MODERATOR, alert=s.own_alert, guessed=True)
        if s.moderator_wrote_about and not s.screening.is_question:
            return Decision(Intent.TO_MODERATOR, s.moderator_wrote_about, guessed=True)
    if s.message.private or s.message.command == "ask":
        return Decision(Intent.REFUSED, refusal=BANNED)
    return Decision(Intent.GROUP_TALK)


def _answers_consent(s: Situation) -> bool:
    if s.screening.urgent:
        return False
    if s.target.kind == MessageKind.CONSENT:
        return s.target.subject == s.message.person and (says_yes_or_no(s.message) or says_nothing(s.message))
    is_in_an_emergency = s.own_alert or any(one.kind == "alert" for one in s.conversations)
    return s.follows_consent and not (s.message.reply_to or is_in_an_emergency) and says_yes_or_no(s.message)


def _asked_outright(s: Situation) -> Decision:
    thread = s.target.thread
    if says_nothing(s.message) and not s.screening.urgent:
        return Decision(Intent.BARE_ASK)
    if thread and thread.asker == s.message.person and thread.state == "open" and s.target.kind is None:
        return Decision(Intent.FOLLOW_UP, thread)
    if s.screening.topic == "status" and s.questions:
        return Decision(Intent.STATUS)
    return Decision(Intent.OFFICE_QUESTION if _is_for_the_office(s) else Intent.NEW_QUESTION)


def _by_target(s: Situation, target: Target) -> Decision | None:
    """Returns what replying to this makes it, or None if that settles nothing."""
    message = s.message
    if target.kind == MessageKind.ASK_PROMPT:
        return _asked_outright(s) if target.subject in (0, message.person) else None
    if target.kind == MessageKind.SETTING_PROMPT:
        return Decision(Intent.SETTING, subject=target.subject)
    if target.kind == MessageKind.TRANSCRIPT_PROMPT:
        is_typed = message.text and not (message.attached or _is_pleasantry(s))
        return (
            Decision(Intent.TRANSCRIPT, subject=target.subject)
            if is_typed and target.speaker == message.person
            else None
        )
    if target.kind in ENTRY_PARTS:
        is_part = not _is_pleasantry(s)
        return Decision(ENTRY_PARTS[target.kind], subject=target.subject) if is_part else Decision(Intent.SMALL_TALK)
    if target.kind == MessageKind.FORM and s.form != "none":
        return Decision(Intent.FORM)
    if target.direction == "from-moderator":
        return Decision(Intent.FROM_MODERATOR, target.thread, alert=target.alert)
    if target.direction == "to-moderator":
        return _to_moderator(s, target.alert, target.thread) if _is_theirs(s, target) else None
    if target.kind in _REFUSALS:
        return Decision(Intent.REFUSED, refusal=_REFUSALS[target.kind])
    if target.is_forgotten and message.private and (s.role or s.is_moderator):
        return Decision(Intent.REFUSED, refusal=FORGOTTEN)
    if target.thread is None or message.person is None:
        return None
    if target.thread.asker == message.person:
        return _on_own_question(s, target.thread, target.reply)
    return _on_anothers_question(s, target.thread, target.reply)


def _on_own_question(s: Situation, thread: Thread, reply: Reply | None) -> Decision | None:
    alert = s.own_alert
    is_with_a_moderator = s.message.private and alert and alert.is_conversation and alert.thread == thread.id
    if thread.state == "withdrawn" or (is_with_a_moderator and not reply):
        return None
    question = next((one for one in s.questions if one.thread.id == thread.id), None)
    asked_back = _doctors(question.question_back) if question else None
    if _is_pleasantry(s, is_awaited=bool(asked_back or (reply and reply.kind == "ask_back"))):
        return Decision(Intent.SMALL_TALK if s.message.private else Intent.GROUP_TALK, thread)
    if s.screening.topic == "status" and not reply:
        return Decision(Intent.STATUS, thread)
    if thread.office and not s.screening.urgent:
        return Decision(Intent.TO_MODERATOR, thread)
    if question and not reply and question.length == 0 and s.message.chat == thread.chat:
        return Decision(Intent.MORE_OF_QUESTION, thread)
    return Decision(Intent.FOLLOW_UP, thread, reply or asked_back)


def _on_anothers_question(s: Situation, thread: Thread, reply: Reply | None) -> Decision | None:
    # A clinician's correction of an accepted answer can be too short for the classifier: "I would not".
    if s.role == "doctor" and s.may_be_corrected and s.reply_kind == "ack" and not _is_pleasantry(s):
        return Decision(Intent.ANSWER, thread)
    if s.message.private:
        return Decision(_REPLY_INTENTS[s.reply_kind], thread)
    if s.may_do_harm and thread.state != "withdrawn":
        return Decision(Intent.ANSWER, thread)
    if thread.state == "withdrawn" or s.reply_kind == "ack":
        return None
    # Members who remark on somebody's answer are talking among themselves. A clinician who does may be correcting it.
    if s.role == "doctor" or (
        thread.state == "open" and reply is None and s.reply_kind == "answer" and not thread.office
    ):
        return Decision(_REPLY_INTENTS[s.reply_kind], thread)
    return None


def _in_a_group(s: Situation) -> Decision:
    message = s.message
    if message.reply_to is None and not message.forwarded:
        if s.prompt.kind == MessageKind.ASK_PROMPT and not _is_chatter(s):
            return _asked_outright(s)
        question = _still_being_typed(s)
        if question and question.thread.topic == message.topic and _is_on_topic(s, question):
            return Decision(Intent.MORE_OF_QUESTION, question.thread, guessed=True)
    return Decision(Intent.GROUP_TALK)


def _is_on_topic(s: Situation, question: OwnQuestion) -> bool:
    """Returns whether words in a group go on with the sender's question, and are not for somebody else there."""
    is_alike = s.screening.topic == "talk" and question.likeness >= s.policy.related_from / 2
    return not _is_pleasantry(s) and (s.screening.is_question or _tells_of_health(s) or is_alike)


def _in_private(s: Situation) -> Decision:
    holds_an_emergency = any(one.kind == "alert" for one in s.conversations)
    if s.prompt.kind in (MessageKind.ANSWER_PROMPT, MessageKind.MESSAGE_PROMPT) and (asked := _by_target(s, s.prompt)):
        return asked
    if s.entry_draft and not _is_pleasantry(s):
        # Words for the library must not go to a patient, nor words for a patient into the library.
        is_awaited = s.prompt.kind in ENTRY_PARTS and not (s.entry_draft.is_overtaken or holds_an_emergency)
        return (_by_target(s, s.prompt) if is_awaited else None) or Decision(Intent.UNCLEAR)
    if s.own_alert and s.own_alert.is_conversation:
        if holds_an_emergency:
            return Decision(Intent.UNCLEAR)
        thread = next((one.thread for one in s.questions if one.thread.id == s.own_alert.thread), None)
        return replace(_to_moderator(s, s.own_alert, thread), guessed=True)
    if not holds_an_emergency:
        if s.form == "awaiting-text":
            return Decision(Intent.FORM)
        if s.prompt.kind == MessageKind.ASK_PROMPT:
            return _asked_outright(s)
        if s.prompt.kind == MessageKind.SETTING_PROMPT and _is_a_value(s):
            return Decision(Intent.SETTING, subject=s.prompt.subject)
    return _as_helper_or_moderator(s) or _as_patient(s)


def _is_a_value(s: Situation) -> bool:
    """Returns whether words that follow a setting's prompt are its value. Read alone, "999" is a cry for help."""
    is_for_another = s.screening.is_question or any(one.active for one in s.conversations)
    return s.fits_setting or not (is_for_another or _is_pleasantry(s) or s.message.media or s.message.forwarded)


def _as_helper_or_moderator(s: Situation) -> Decision | None:
    """Returns where their words go, or None if they are a patient's own."""
    held = [one for one in s.conversations if one.kind == "alert"]
    active = [one for one in s.conversations if one.active]
    if s.target.listed or s.target.kind == MessageKind.QUEUE:
        return Decision(Intent.UNCLEAR)
    if held:
        emergency = held[0]
        rivals = [one for one in active if one is not emergency and (one.kind != "asker" or one.in_exchange)]
        if emergency.public or any(one.kind != "ping" or one.thread != emergency.thread for one in rivals):
            return Decision(Intent.UNCLEAR)
        return Decision(Intent.FROM_MODERATOR, emergency.thread, alert=emergency.alert, guessed=True)
    if not s.conversations or (s.previous and s.previous.intent in _OWN_WORDS):
        return None
    emergencies = [one.thread for one in active if one.thread and one.thread.urgent]
    live = next((one for one in emergencies if _within(s, one.active_at, s.policy.exchange_gap)), None)
    unclear = Decision(Intent.UNCLEAR, live)
    if s.screening.urgent:
        # An answer to an emergency sounds like one. Anything else is their own, and cannot wait to be asked about.
        return unclear if emergencies else None
    in_exchange = any(one.in_exchange for one in active)
    has_pings = any(one.kind == "ping" for one in s.conversations)
    is_their_own = s.screening.topic in ("status", "office") and not active
    if (
        (_is_pleasantry(s) and not in_exchange)
        or is_their_own
        or (s.screening.is_question and not (has_pings or in_exchange))
    ):
        return None
    only = active[0] if len(active) == 1 else None
    is_like_a_reply = in_exchange or (not s.screening.is_question and (s.reply_kind != "ack" or not has_pings))
    # An office question is every moderator's, so their first words to its asker are never sent unasked.
    is_on_their_mind = only and (only.kind == "ping" or only.in_exchange)
    if only and is_like_a_reply and is_on_their_mind and not (only.public or s.questions or s.message.forwarded):
        intent = _REPLY_INTENTS[s.reply_kind] if only.kind == "ping" else Intent.FROM_MODERATOR
        return Decision(intent, only.thread, guessed=True)
    return unclear


def _as_patient(s: Situation) -> Decision:
    screening = s.screening
    awaiting = _awaiting_their_reply(s)
    if _is_pleasantry(s, is_awaited=awaiting is not None):
        return Decision(Intent.SMALL_TALK)
    if screening.topic == "status" and not s.message.media and s.has_asked_before:
        return Decision(Intent.STATUS)
    is_health = screening.is_question or bool(s.message.media)
    was_with_moderators = s.previous and s.previous.intent in (Intent.TO_MODERATOR, Intent.OFFICE_QUESTION)
    if s.previous and was_with_moderators and not is_health and (awaiting is None or _is_for_the_office(s)):
        return Decision(Intent.TO_MODERATOR, s.previous.thread, guessed=True)
    if s.moderator_wrote_about and not screening.is_question:
        return Decision(Intent.TO_MODERATOR, s.moderator_wrote_about, guessed=True)
    if question := _still_being_typed(s):
        if not _is_for_the_office(s):
            return Decision(Intent.MORE_OF_QUESTION, question.thread, guessed=True)
    elif addition := _as_addition(s):
        return addition
    if is_health or _tells_of_health(s):
        return Decision(Intent.NEW_QUESTION, guessed=True)
    if _is_for_the_office(s) or len(s.message.content.text.encode()) > LONGEST_SMALL_TALK_BYTES:
        return Decision(Intent.OFFICE_QUESTION, guessed=True)
    # A question that was misheard can read like chatter.
    return Decision(Intent.NEW_QUESTION, guessed=True) if s.message.recording else Decision(Intent.SMALL_TALK)


def _still_being_typed(s: Situation) -> OwnQuestion | None:
    """Returns the question that the sender began here moments ago, or that still has no words."""
    for question in s.questions:
        thread = question.thread
        has_room = question.length + len(s.message.text) < LONGEST_QUESTION
        if thread.chat != s.message.chat or thread.office or question.has_replies or not has_room:
            continue
        was_typing = s.previous and s.previous.thread.id == thread.id and s.previous.intent != Intent.FOLLOW_UP
        awaits_words = (
            s.message.private and question.length == 0 and _within(s, thread.active_at, s.policy.exchange_gap)
        )
        if was_typing or awaits_words:
            return question
    return None


def _as_addition(s: Situation) -> Decision | None:
    """Returns what a private message is, if it goes on with one of the sender's questions."""

    def adding_to(thread: Thread, reply: Reply | None = None) -> Decision:
        return Decision(Intent.FOLLOW_UP, thread, reply, guessed=True)

    screening = s.screening
    questions = [one for one in s.questions if not one.thread.office]
    awaiting = _awaiting_their_reply(s)
    if s.previous and s.previous.intent in _OWN_WORDS and not _is_for_the_office(s):
        is_asked_again = awaiting and awaiting.thread.id == s.previous.thread.id
        if not is_asked_again:
            return adding_to(s.previous.thread, s.previous.reply)
    if awaiting:
        return adding_to(awaiting.thread, awaiting.question_back)
    if not questions or _is_for_the_office(s):
        return None
    if _is_a_nudge(s) and not any(one.has_replies for one in questions):
        return Decision(Intent.STATUS)
    closest = max(questions, key=lambda one: one.likeness)
    if closest.likeness >= s.policy.related_from:
        return adding_to(closest.thread, closest.last_answer)
    latest = questions[0]
    if screening.urgent:
        ongoing = next((one for one in questions if one.thread.urgent and _is_same_danger(s, one.thread)), None)
        # Earlier messages are what made it urgent.
        if ongoing is None and screening.conversation and _within(s, latest.thread.active_at, HELD_FOR):
            ongoing = latest
        return adding_to(ongoing.thread) if ongoing else None
    just_answered = latest.last_answer and _within(s, latest.last_answer.sent_at, s.policy.exchange_gap)
    is_short = len(s.message.text.encode()) <= LONGEST_AFTERTHOUGHT_BYTES
    if s.message.media and not s.message.text:
        goes_on = _within(s, latest.thread.active_at, s.policy.exchange_gap)
    elif screening.is_question:
        goes_on = bool(just_answered and is_short)
    else:
        goes_on = not _is_chatter(s)
    return adding_to(latest.thread, latest.last_answer) if goes_on else None


def _awaiting_their_reply(s: Situation) -> OwnQuestion | None:
    """Returns the question on which a helper has asked the sender something, if this message may be the reply."""
    for question in s.questions:
        reply = question.question_back
        # A peer may read private words only on a question that was shared with peers in private.
        may_read = reply and (reply.role == "doctor" or question.thread.private)
        if reply and may_read and (not s.screening.is_question or _within(s, reply.sent_at, s.policy.reply_wait)):
            return question
    return None


def _to_moderator(s: Situation, alert: Alert | None, thread: Thread | None) -> Decision:
    tells_of_their_state = s.screening.is_question or s.screening.doubt or s.reply_kind == "answer"
    asked_back = next((one.question_back for one in s.questions if thread and one.thread.id == thread.id), None)
    is_for_doctors = s.screening.urgent or (alert and (tells_of_their_state or asked_back) and not _is_pleasantry(s))
    has_doctors = thread and (thread.state == "open" or (s.screening.urgent and thread.state != "withdrawn"))
    return Decision(
        Intent.TO_MODERATOR, thread, _doctors(asked_back), alert, also_to_doctors=bool(is_for_doctors and has_doctors)
    )


def _is_theirs(s: Situation, target: Target) -> bool:
    """Returns whether the sender is the patient in a moderator's conversation."""
    patient = target.alert.person if target.alert else target.thread.asker if target.thread else None
    return patient is not None and patient == s.message.person


def _is_same_danger(s: Situation, thread: Thread) -> bool:
    alert = s.own_alert
    return alert is None or alert.thread != thread.id or not new_dangers(alert, s.screening)


def _is_for_the_office(s: Situation) -> bool:
    return s.screening.topic == "office" and not (s.message.media or s.screening.doubt)


def _tells_of_health(s: Situation) -> bool:
    """Returns whether it says something about an illness, though it asks nothing."""
    return s.screening.topic == "talk" and s.reply_kind == "answer" and not gives_thanks(s.message)


def _is_chatter(s: Situation) -> bool:
    """Returns whether it tells and asks nothing, when it is read alone."""
    has_a_figure = any(map(str.isdigit, s.message.text))
    return s.screening.topic == "talk" and s.reply_kind == "ack" and not (has_a_figure or s.screening.doubt)


def _is_a_nudge(s: Situation) -> bool:
    """Returns whether it is a few words that ask nothing about health, such as "anyone?"."""
    is_bare = not (s.message.media or s.screening.doubt or any(map(str.isdigit, s.message.text)))
    is_short = len(s.message.text.encode()) <= LONGEST_NUDGE_BYTES
    return s.screening.topic == "talk" and s.reply_kind == "ask_back" and is_bare and is_short


def _is_pleasantry(s: Situation, is_awaited: bool = False) -> bool:
    """Returns whether it is only a greeting, thanks or an "ok". If a reply `is_awaited`, "fine" may be that reply."""
    if s.screening.urgent:
        return False
    if is_awaited:
        return says_nothing(s.message) and (gives_thanks(s.message) or greets(s.message))
    return says_nothing(s.message) or (_is_chatter(s) and gives_thanks(s.message))


def _doctors(reply: Reply | None) -> Reply | None:
    return reply if reply and reply.role == "doctor" else None


def _within(s: Situation, moment: datetime, span: timedelta) -> bool:
    """Returns whether the message was written, by its own date, less than `span` after a moment."""
    return s.message.sent_at - moment.timestamp() < span.total_seconds()
