"""A table of what `decide` makes of a message. Each case gives the classifier's verdict, so none is run."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.conversation.decide import FORGOTTEN, Decision, decide
from bot.conversation.reply_target import EntryDraft, Target
from bot.conversation.situation import Conversation, Intent, OwnQuestion, Previous, Situation
from bot.core.events import IncomingMessage, Media, Sender
from bot.questions.admission import BANNED
from bot.questions.fragments import LONGEST_QUESTION
from engines.screening.screener import Screening
from storage.tables.alerts import Alert
from storage.tables.outbox import MessageKind as Kind
from storage.tables.replies import Reply
from storage.tables.threads import Thread

NOW = datetime(2027, 1, 4, 12, tzinfo=UTC)
ME, OTHER, MODERATOR, GROUP = 1, 2, 3, -100


def thread(id, asker=ME, chat=None, hours_ago=0, **fields):
    at = NOW - timedelta(hours=hours_ago)
    place = {"chat": chat or asker, "topic": None, "message": 1, "private": not chat, "peers_welcome": bool(chat)}
    return Thread(id=id, question="q", asker=asker, department="general", opened_at=at, active_at=at, **place | fields)


def reply(kind, role="doctor", hours_ago=0):
    origin = {"sender": OTHER, "chat": OTHER, "message": 1, "profession": "", "signature": ""}
    return Reply(text="", thread=1, role=role, kind=kind, sent_at=NOW - timedelta(hours=hours_ago), **origin)


def alert(person=ME, **fields):
    origin = {"chat": person, "topic": None, "message": 1, "name": "", "text": "", "reason": "", "remind_at": None}
    return Alert(person=person, crisis=False, dangers=["emergency"], **origin | fields)


def words(text, topic="talk", kind="answer", media=None, **verdict):
    """Returns a private message with what the classifier makes of it."""
    message = IncomingMessage(ME, 9, Sender(ME, "Otter", "en"), text, media=media, sent_at=int(NOW.timestamp()))
    return Situation(message, Screening(topic=topic, **verdict), kind)


def sent(situation, **fields):
    return replace(situation, message=replace(situation.message, **fields))


def in_group(situation, **fields):
    return sent(situation, chat=GROUP, **fields)


def ask(situation):
    return sent(situation, command="ask")


def case(name, message, intent, about=None, /, *, gives=None, **situation):
    """`gives` holds the decision's other fields. Whether it was `guessed` is checked only where it is named."""
    return pytest.param(replace(message, **situation), intent, about, gives or {}, id=name)


HEALTH = words("Which cream helps a rash?", "health", "ask_back")
LONG_HEALTH = words("My knee has hurt since I fell, and it is swollen. " * 3, "health")
DETAIL = words("It started after a new soap")
DANGER = words("He has crushing chest pain", "health", emergency=True)
SUICIDE = words("I want to end my life", "health", crisis=True)
OFFICE = words("How do I donate?", "office", "ask_back")
NEWS = words("Any news?", "status", "ask_back")
NUDGE = words("anyone?", kind="ask_back")
HOW_LONG = words("How long has it been there?", kind="ask_back")
CHATTER = words("See you at the picnic", kind="ack")
RAMBLE = words("What a lovely picnic that was. " * 5, kind="ack")
OK, THANKS, HELLO = (words(text, kind="ack") for text in ("ok", "Thanks!", "Hello"))
NO_THANKS = words("Not yet, thanks", kind="ack")
EMPTY = words("", kind="ack")
PHOTO = words("", media=Media("photo"))
HELP = sent(EMPTY, command="help")

MINE, OLD, PUBLIC = thread(1), thread(2, hours_ago=5), thread(3, chat=GROUP)
URGENT, AT_OFFICE = thread(4, urgent=True), thread(5, office=True)
SOLVED, WITHDRAWN = thread(6, state="accepted"), thread(7, state="withdrawn")
THEIRS, THEIR_PUBLIC, THEIR_URGENT = thread(8, OTHER), thread(9, OTHER, GROUP), thread(10, OTHER, urgent=True)
THEIR_OFFICE = thread(11, OTHER, office=True)

ANSWER, ASKED, PEER_ASKED = reply("answer"), reply("ask_back"), reply("ask_back", "peer")
TAKEN, UNTAKEN = alert(thread=URGENT.id, taken_by=MODERATOR), alert(thread=URGENT.id)
THEIR_ALERT = alert(OTHER, thread=THEIR_URGENT.id, taken_by=ME)

PING = Conversation("ping", THEIRS)
OLD_PING, EXCHANGE = replace(PING, active=False), replace(PING, in_exchange=True)
HELD = Conversation("alert", THEIR_URGENT, THEIR_ALERT)
WAITING_ASKER = Conversation("asker", THEIR_OFFICE)

GUESSED = {"guessed": True}
TO_MODERATOR = Target(Kind.DIRECT, thread=URGENT, alert=TAKEN, direction="to-moderator")
ASK_PROMPT, SETTING_PROMPT = Target(Kind.ASK_PROMPT, ME), Target(Kind.SETTING_PROMPT, 4)
ENTRY_PROMPT = Target(Kind.ENTRY_ANSWER_PROMPT, 7)


def asked(about=MINE, **fields):
    """Returns the situation of somebody with one open question."""
    has_replies = "question_back" in fields or "last_answer" in fields
    return {"questions": [OwnQuestion(about, has_replies=has_replies, **fields)], "has_asked_before": True}


def typing(about=MINE, **fields):
    return asked(about, **fields) | {"previous": Previous(Intent.NEW_QUESTION, about)}


def replying(about, to=None):
    return {"target": Target(Kind.ANSWER if to else Kind.CARD, thread=about, reply=to)}


def helping(*conversations):
    return {"role": "doctor", "conversations": conversations}


def in_emergency(**fields):
    return asked(URGENT, **fields) | {"own_alert": TAKEN}


I = Intent  # noqa: E741
# fmt: off
COMMANDS = [
    case("a command", HELP, I.COMMAND),
    case("a cry for help after a command", sent(DANGER, command="help"), I.NEW_QUESTION),
    case("the same in a group", in_group(DANGER, command="help"), I.COMMAND),
    case("ask", ask(HEALTH), I.NEW_QUESTION, gives={"guessed": False}),
    case("ask with no words", ask(EMPTY), I.BARE_ASK),
    case("ask with a greeting", ask(HELLO), I.BARE_ASK),
    case("ask for the office", ask(OFFICE), I.OFFICE_QUESTION),
    case("ask for news", ask(NEWS), I.STATUS, **asked()),
    case("ask in reply to one's own question", ask(DETAIL), I.FOLLOW_UP, MINE, target=Target(thread=MINE)),
    case("ask while holding an emergency", ask(HEALTH), I.NEW_QUESTION, **helping(HELD)),
]
BANS = [
    case("a right over one's data", sent(EMPTY, command="forget"), I.COMMAND),
    case("a question", HEALTH, I.REFUSED, gives={"refusal": BANNED}),
    case("ask in a group", in_group(ask(HEALTH)), I.REFUSED, gives={"refusal": BANNED}),
    case("group talk", in_group(CHATTER), I.GROUP_TALK),
    case("a reply to a moderator", DETAIL, I.TO_MODERATOR, URGENT, target=TO_MODERATOR, gives={"alert": TAKEN}),
    case("plain words in an emergency", DETAIL, I.TO_MODERATOR, own_alert=TAKEN, gives={"alert": TAKEN}),
    case("a command in an emergency", HELP, I.REFUSED, own_alert=TAKEN, gives={"refusal": BANNED}),
    case("plain words after a moderator's", DETAIL, I.TO_MODERATOR, MINE, moderator_wrote_about=MINE),
]
PROMPTS = [
    case("a reply to the ask prompt", in_group(HEALTH), I.NEW_QUESTION, target=ASK_PROMPT),
    case("a reply to another's ask prompt", in_group(HEALTH), I.GROUP_TALK, target=Target(Kind.ASK_PROMPT, OTHER)),
    case("words after the ask prompt", CHATTER, I.NEW_QUESTION, prompt=ASK_PROMPT),
    case("the same in a group", in_group(HEALTH), I.NEW_QUESTION, prompt=ASK_PROMPT),
    case("chatter after it in a group", in_group(CHATTER), I.GROUP_TALK, prompt=ASK_PROMPT),
    case("a no after the question of learning", words("No thanks"), I.CONSENT, follows_consent=True),
    case("a yes in reply to it", words("yes"), I.CONSENT, target=Target(Kind.CONSENT, ME)),
    case("a question after it", HEALTH, I.NEW_QUESTION, follows_consent=True),
    case("a reply to a setting", HEALTH, I.SETTING, target=SETTING_PROMPT, gives={"subject": 4}),
    case("a value after a setting", words("112"), I.SETTING, prompt=SETTING_PROMPT, gives={"subject": 4}),
    case("a question after a setting", HEALTH, I.NEW_QUESTION, prompt=SETTING_PROMPT),
    case("an answer after a setting", DETAIL, I.ANSWER, THEIRS, prompt=SETTING_PROMPT, **helping(PING)),
    case("a reply to an entry's prompt", HEALTH, I.ENTRY_QUESTION, gives={"subject": 7},
         target=Target(Kind.ENTRY_QUESTION_PROMPT, 7)),
    case("a courtesy to it", OK, I.SMALL_TALK, target=ENTRY_PROMPT),
    case("words after it", DETAIL, I.ENTRY_ANSWER, gives={"subject": 7},
         prompt=ENTRY_PROMPT, entry_draft=EntryDraft(7), **helping(PING)),
    case("words after it and a newer message", DETAIL, I.UNCLEAR,
         prompt=ENTRY_PROMPT, entry_draft=EntryDraft(7, is_overtaken=True), **helping(PING)),
    case("words after it, with an emergency in hand", DETAIL, I.UNCLEAR,
         prompt=ENTRY_PROMPT, entry_draft=EntryDraft(7), **helping(HELD)),
    case("words after an entry's preview", DETAIL, I.UNCLEAR, entry_draft=EntryDraft(7), **helping(PING)),
    case("words after a discarded entry's prompt", HEALTH, I.NEW_QUESTION, prompt=ENTRY_PROMPT),
    case("a clinician's alarming search", sent(DANGER, command="faq"), I.LOOKUP, role="doctor"),
    case("a patient's alarming search", sent(DANGER, command="faq"), I.NEW_QUESTION),
    case("words after Correct the transcript", DETAIL, I.TRANSCRIPT, prompt=Target(Kind.TRANSCRIPT_PROMPT, speaker=ME)),
    case("a reply to a form", DETAIL, I.FORM, target=Target(Kind.FORM), form="awaiting-text"),
    case("words that a form waits for", HEALTH, I.FORM, form="awaiting-text"),
    case("a reply to a finished form", HEALTH, I.NEW_QUESTION, target=Target(Kind.FORM)),
    case("words after tapping Answer", DETAIL, I.ANSWER, THEIR_PUBLIC,
         prompt=Target(Kind.ANSWER_PROMPT, thread=THEIR_PUBLIC), **helping(PING, HELD)),
]
REPLIES = [
    case("to one's own card", DETAIL, I.FOLLOW_UP, MINE, **replying(MINE)),
    case("to an answer", HEALTH, I.FOLLOW_UP, MINE, **replying(MINE, ANSWER), gives={"reply": ANSWER}),
    case("to the card while a doctor waits", DETAIL, I.FOLLOW_UP, MINE,
         **replying(MINE), **asked(question_back=ASKED), gives={"reply": ASKED}),
    case("thanks for an answer", THANKS, I.SMALL_TALK, MINE, **replying(MINE, ANSWER)),
    case("the same in a group", in_group(THANKS), I.GROUP_TALK, PUBLIC, **replying(PUBLIC, ANSWER)),
    case("ok to a question back", OK, I.FOLLOW_UP, MINE, **replying(MINE, ASKED), gives={"reply": ASKED}),
    case("any news, to the card", NEWS, I.STATUS, MINE, **replying(MINE)),
    case("to an office question", DETAIL, I.TO_MODERATOR, AT_OFFICE, **replying(AT_OFFICE)),
    case("danger, to an office question", DANGER, I.FOLLOW_UP, AT_OFFICE, **replying(AT_OFFICE)),
    case("words for a photo", DETAIL, I.MORE_OF_QUESTION, MINE, **replying(MINE), **asked(length=0)),
    case("to a withdrawn question", HEALTH, I.NEW_QUESTION, **replying(WITHDRAWN)),
    case("an answer to a ping", DETAIL, I.ANSWER, THEIRS, **replying(THEIRS), gives={"guessed": False}),
    case("a question back", HOW_LONG, I.QUESTION_BACK, THEIRS, **replying(THEIRS)),
    case("ok to a ping", OK, I.REMARK, THEIRS, **replying(THEIRS)),
    case("to a forgotten ping", DETAIL, I.REFUSED,
         role="doctor", target=Target(is_forgotten=True), gives={"refusal": FORGOTTEN}),
    case("to a forgotten card", HEALTH, I.NEW_QUESTION, target=Target(is_forgotten=True)),
    case("to the queue", DETAIL, I.UNCLEAR, target=Target(Kind.QUEUE, listed=[THEIRS]), **helping(PING)),
    case("to the queue, sounding urgent", DANGER, I.UNCLEAR, target=Target(listed=[THEIRS]), **helping(OLD_PING)),
    case("to a queue that has emptied", DETAIL, I.UNCLEAR, target=Target(Kind.QUEUE), **helping()),
    case("to the queue in an emergency", DETAIL, I.UNCLEAR, target=Target(Kind.QUEUE), **helping(HELD)),
]
IN_A_GROUP = [
    case("a question without ask", in_group(HEALTH), I.GROUP_TALK),
    case("more of a question", in_group(DETAIL), I.MORE_OF_QUESTION, PUBLIC, **typing(PUBLIC), gives=GUESSED),
    case("talk on its subject", in_group(CHATTER), I.MORE_OF_QUESTION, PUBLIC, **typing(PUBLIC, likeness=0.3)),
    case("talk on another", in_group(CHATTER), I.GROUP_TALK, **typing(PUBLIC)),
    case("in another topic", in_group(DETAIL, topic=5), I.GROUP_TALK, **typing(PUBLIC)),
    case("a forward", in_group(DETAIL, forwarded=True), I.GROUP_TALK, **typing(PUBLIC)),
    case("a reply to somebody else", in_group(DETAIL, reply_to=CHATTER.message), I.GROUP_TALK, **typing(PUBLIC)),
    case("a member's answer", in_group(DETAIL), I.ANSWER, THEIR_PUBLIC, **replying(THEIR_PUBLIC)),
    case("an anonymous answer", in_group(DETAIL, sender=None), I.GROUP_TALK, **replying(THEIR_PUBLIC)),
    case("a member's remark", in_group(CHATTER), I.GROUP_TALK, **replying(THEIR_PUBLIC)),
    case("a member on an answer", in_group(DETAIL), I.GROUP_TALK, **replying(THEIR_PUBLIC, ANSWER)),
    case("a doctor on an answer", in_group(DETAIL), I.ANSWER, THEIR_PUBLIC,
         role="doctor", **replying(THEIR_PUBLIC, ANSWER)),
]
PATIENTS = [
    case("a question", HEALTH, I.NEW_QUESTION, gives=GUESSED),
    case("a statement about health", DETAIL, I.NEW_QUESTION),
    case("a photo", PHOTO, I.NEW_QUESTION),
    case("a greeting", HELLO, I.SMALL_TALK),
    case("chatter", CHATTER, I.SMALL_TALK),
    case("a ramble", RAMBLE, I.OFFICE_QUESTION),
    case("for the office", OFFICE, I.OFFICE_QUESTION),
    case("any news", NEWS, I.STATUS, **asked()),
    case("any news, having asked nothing", NEWS, I.SMALL_TALK),
    case("a nudge", NUDGE, I.STATUS, **asked()),
    case("the same after an answer", NUDGE, I.FOLLOW_UP, MINE, **asked(last_answer=ANSWER), gives={"reply": ANSWER}),
    case("still typing", HEALTH, I.MORE_OF_QUESTION, MINE, **typing(), gives=GUESSED),
    case("thanks while typing", THANKS, I.SMALL_TALK, **typing()),
    case("for the office while typing", OFFICE, I.OFFICE_QUESTION, **typing()),
    case("typing past the limit", HEALTH, I.FOLLOW_UP, MINE, **typing(length=LONGEST_QUESTION)),
    case("words for a photo", HEALTH, I.MORE_OF_QUESTION, MINE, **asked(length=0)),
    case("a detail", DETAIL, I.FOLLOW_UP, OLD, **asked(OLD), gives=GUESSED),
    case("a detail of a group's question", DETAIL, I.FOLLOW_UP, PUBLIC, **asked(PUBLIC)),
    case("chatter with a question open", CHATTER, I.SMALL_TALK, **asked()),
    case("a question on the same subject", HEALTH, I.FOLLOW_UP, OLD, **asked(OLD, likeness=0.6)),
    case("a question on another", HEALTH, I.NEW_QUESTION, **asked(OLD)),
    case("an afterthought", HEALTH, I.FOLLOW_UP, MINE, **asked(last_answer=ANSWER), gives={"reply": ANSWER}),
    case("too long for an afterthought", LONG_HEALTH, I.NEW_QUESTION, **asked(last_answer=ANSWER)),
    case("a photo soon after", PHOTO, I.FOLLOW_UP, MINE, **asked()),
    case("a photo hours after", PHOTO, I.NEW_QUESTION, **asked(OLD)),
    *(case(f"{one.message.text}, to a doctor who waits", one, I.FOLLOW_UP, MINE,
           **asked(question_back=ASKED), gives={"reply": ASKED}) for one in (DETAIL, HEALTH, OK, NO_THANKS)),
    case("bare thanks to a doctor who waits", THANKS, I.SMALL_TALK, **asked(question_back=ASKED)),
    case("a doctor has asked again", DETAIL, I.FOLLOW_UP, MINE, **typing(question_back=ASKED), gives={"reply": ASKED}),
    case("a question days after a doctor's", HEALTH, I.NEW_QUESTION,
         **asked(question_back=reply("ask_back", hours_ago=48))),
    case("a peer asked in the group", DETAIL, I.FOLLOW_UP, PUBLIC, **asked(PUBLIC, question_back=PEER_ASKED)),
    case("more for the office", CHATTER, I.TO_MODERATOR, AT_OFFICE, previous=Previous(I.OFFICE_QUESTION, AT_OFFICE)),
    case("a doctor waits, just after the office", DETAIL, I.FOLLOW_UP, MINE,
         previous=Previous(I.OFFICE_QUESTION, AT_OFFICE), **asked(question_back=ASKED), gives={"reply": ASKED}),
    case("after a moderator's words", DETAIL, I.TO_MODERATOR, MINE, moderator_wrote_about=MINE),
    case("a question after a moderator's words", HEALTH, I.NEW_QUESTION, moderator_wrote_about=MINE),
]
ALSO = {"alert": TAKEN, "also_to_doctors": True}
EMERGENCIES = [
    case("beside an ordinary question", DANGER, I.NEW_QUESTION, **asked(OLD)),
    case("the same danger again", DANGER, I.FOLLOW_UP, URGENT, own_alert=UNTAKEN, **asked(URGENT)),
    case("another danger", SUICIDE, I.NEW_QUESTION, own_alert=UNTAKEN, **asked(URGENT)),
    case("urgent with earlier words", words("and grey", "health", emergency=True, conversation="…"),
         I.FOLLOW_UP, MINE, **asked()),
    case("ok to the moderator", OK, I.TO_MODERATOR, URGENT, **in_emergency(), gives={"alert": TAKEN} | GUESSED),
    case("their state", DETAIL, I.TO_MODERATOR, URGENT, **in_emergency(), gives=ALSO),
    case("a doctor waits too", CHATTER, I.TO_MODERATOR, URGENT,
         **in_emergency(question_back=ASKED), gives=ALSO | {"reply": ASKED}),
    case("a reply to the card", DETAIL, I.TO_MODERATOR, URGENT, **in_emergency(), **replying(URGENT), gives=ALSO),
    case("a reply to a doctor", DETAIL, I.FOLLOW_UP, URGENT,
         **in_emergency(), **replying(URGENT, ANSWER), gives={"reply": ANSWER}),
    case("danger, on a solved question", DANGER, I.TO_MODERATOR, SOLVED,
         target=Target(thread=SOLVED, direction="to-moderator"), gives={"also_to_doctors": True}),
    case("a bystander's reply to the moderator", in_group(DETAIL), I.GROUP_TALK,
         target=replace(TO_MODERATOR, alert=THEIR_ALERT)),
    case("after leaving", HELLO, I.SMALL_TALK, own_alert=replace(TAKEN, person_left=True)),
    case("in one and holding one", DETAIL, I.UNCLEAR, **in_emergency(), **helping(HELD)),
]
TO_THEM = {"alert": THEIR_ALERT}
MODERATORS = [
    case("a reply to an alert", OK, I.FROM_MODERATOR, gives=TO_THEM,
         target=Target(Kind.ALERT, alert=THEIR_ALERT, direction="from-moderator")),
    case("holding one", HEALTH, I.FROM_MODERATOR, THEIR_URGENT, **helping(HELD), gives=TO_THEM | GUESSED),
    case("holding one, with a form open", OK, I.FROM_MODERATOR, THEIR_URGENT,
         form="awaiting-text", **helping(HELD), gives=TO_THEM),
    case("holding one, and its doctor", OK, I.FROM_MODERATOR, THEIR_URGENT,
         **helping(HELD, Conversation("ping", THEIR_URGENT)), gives=TO_THEM),
    case("holding one, with the office waiting", OK, I.FROM_MODERATOR, THEIR_URGENT,
         **helping(HELD, WAITING_ASKER), gives=TO_THEM),
    case("holding two", OK, I.UNCLEAR, **helping(HELD, Conversation("alert", alert=alert(4)))),
    case("holding one from a group", OK, I.UNCLEAR, **helping(replace(HELD, public=True))),
    case("holding one, with another ping", OK, I.UNCLEAR, **helping(HELD, PING)),
    case("an office question waits", CHATTER, I.UNCLEAR, conversations=[WAITING_ASKER]),
    case("it has waited for hours", DETAIL, I.UNCLEAR,
         conversations=[Conversation("asker", thread(12, OTHER, hours_ago=5, office=True))]),
    case("their own question", HEALTH, I.NEW_QUESTION, conversations=[WAITING_ASKER]),
]
HELPERS = [
    case("one private ping", DETAIL, I.ANSWER, THEIRS, **helping(PING), gives=GUESSED),
    case("a question back", HOW_LONG, I.QUESTION_BACK, THEIRS, **helping(PING)),
    case("ok in an exchange", OK, I.REMARK, THEIRS, **helping(EXCHANGE)),
    case("ok outside one", OK, I.SMALL_TALK, **helping(PING)),
    case("chatter", CHATTER, I.UNCLEAR, **helping(PING)),
    case("a health question", HEALTH, I.UNCLEAR, **helping(PING)),
    case("two pings", DETAIL, I.UNCLEAR, **helping(PING, Conversation("ping", thread(12, OTHER)))),
    case("a public ping", DETAIL, I.UNCLEAR, **helping(replace(PING, public=True))),
    case("an old ping", DETAIL, I.UNCLEAR, **helping(OLD_PING)),
    case("a forward", sent(DETAIL, forwarded=True), I.UNCLEAR, **helping(PING)),
    case("with a question of their own", DETAIL, I.UNCLEAR, **helping(PING), **asked()),
    case("typing their own", DETAIL, I.MORE_OF_QUESTION, MINE, **helping(PING), **typing()),
    case("for the office", OFFICE, I.OFFICE_QUESTION, **helping(OLD_PING)),
    case("their own emergency", DANGER, I.NEW_QUESTION, **helping(PING)),
    case("danger, with a live emergency", DANGER, I.UNCLEAR, THEIR_URGENT,
         **helping(Conversation("ping", THEIR_URGENT))),
    case("danger, with a quiet one", DANGER, I.UNCLEAR,
         **helping(Conversation("ping", thread(12, OTHER, hours_ago=5, urgent=True)))),
]
# fmt: on
SECTIONS = {
    "command": COMMANDS,
    "banned": [pytest.param(replace(one.values[0], is_banned=True), *one.values[1:], id=one.id) for one in BANS],
    "prompt": PROMPTS,
    "reply": REPLIES,
    "group": IN_A_GROUP,
    "patient": PATIENTS,
    "emergency": EMERGENCIES,
    "moderator": MODERATORS,
    "helper": HELPERS,
}
CASES = [pytest.param(*one.values, id=f"{title}: {one.id}") for title, cases in SECTIONS.items() for one in cases]


@pytest.mark.parametrize(("situation", "intent", "about", "gives"), CASES)
def test_what_a_message_is(situation, intent, about, gives):
    decision = decide(situation)
    assert decision == Decision(intent, about, **{"guessed": decision.guessed} | gives)


def test_the_table_has_every_intent_that_needs_no_tap():
    assert {one.values[1] for one in CASES} == set(Intent) - {Intent.ENTRY_ADDITION}


@pytest.mark.parametrize("kind", [Kind.DOUBT, Kind.REMINDER, Kind.SUMMARY, Kind.SCORES])
def test_a_reply_to_a_report_for_moderators_is_refused_with_what_to_do_instead(kind):
    decision = decide(replace(DETAIL, target=Target(kind, thread=THEIRS)))
    assert decision.intent == Intent.REFUSED and decision.refusal.startswith("Not sent.")
