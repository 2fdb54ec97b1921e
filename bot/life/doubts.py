"""Messages too unlikely to be urgent for an alarm, and too likely to ignore. Moderators see them when they review."""

from datetime import timedelta

from bot.happenings import Said, Sender
from bot.language import N_
from bot.messages import Message
from bot.recent import LONGEST_EARLIER
from bot.relay import Relay
from bot.views.alert import gentle_line
from engines.screening.screener import Screening
from storage.alerts import Doubt
from storage.threads import Thread

KEPT_FOR = timedelta(days=2)
GENTLE_LINE_GAP = timedelta(minutes=30)


def note(relay: Relay, said: Said, screening: Screening) -> None:
    """Lists a doubtful message for review. In private, its sender also gets one line with the number to call."""
    sender, crisis, text = said.sender, screening.doubt == "suicide", screening.conversation or said.text
    earlier = relay.store.doubts.of_sender(said.chat, sender.id if sender else None)
    recent = [one for one in earlier if relay.clock() - one.noted_at < GENTLE_LINE_GAP]
    if said.private and not any(one.crisis == crisis for one in recent):
        line = Message([gentle_line(relay, crisis, relay.language_of(sender))], silent=True)
        relay.say(said.chat, line, "gentle-line", said.message, reply_to=said.message)
    same = (one for one in earlier if one.message == said.message or one.text in screening.conversation)
    listed = next(same, None)
    if listed and listed.text == text:
        return
    if listed:
        # An edit, or more of the same conversation. Under a new id, a tap on the old words cannot dismiss the new.
        _erase(relay, listed)
    doubt = Doubt(
        chat=said.chat,
        topic=said.topic,
        message=said.message,
        person=sender.id if sender else None,
        name=sender.name if sender else "",
        language=sender.language if sender else "",
        text=text,
        crisis=crisis or bool(listed and listed.crisis),
        noted_at=listed.noted_at if listed else relay.clock(),
    )
    relay.store.doubts.add(doubt)


def as_said(doubt: Doubt) -> Said:
    sender = Sender(doubt.person, doubt.name, doubt.language) if doubt.person else None
    return Said(doubt.chat, doubt.message, sender, doubt.text, doubt.topic)


def thread_of(relay: Relay, doubt: Doubt) -> Thread | None:
    """The sender's own question, if the message is a part of one."""
    store, place = relay.store, (doubt.chat, doubt.message)
    addition = store.fragments.at(*place) or store.follow_ups.at(*place)
    return store.threads[addition.thread] if addition else store.threads.at(*place)


def drop(relay: Relay, doubt: Doubt) -> None:
    relay.recent.clear_doubt(as_said(doubt))
    _erase(relay, doubt)


def _erase(relay: Relay, doubt: Doubt) -> None:
    """Erases the row, and the copies that /review put in moderators' chats."""
    for post in relay.store.outbox.about("doubt", doubt.id):
        if post.part == 0:
            relay.rewrite(post, relay.worded(N_("This message is no longer on the review list."), post.chat))
    relay.store.doubts.remove(doubt)


def drop_quoted_in(relay: Relay, said: Said, alert_text: str) -> None:
    """An alert takes the place of the sender's doubts whose words it holds."""
    for doubt in relay.store.doubts.of_sender(said.chat, said.sender.id if said.sender else None):
        if doubt.text in alert_text:
            drop(relay, doubt)


def take_back(relay: Relay, chat: int, person: int, words: str, thread: Thread | None = None) -> None:
    """For words that their sender withdrew or discarded: doubts that quote them go, and no later one can."""
    relay.recent.forget(person, chat)
    for doubt in relay.store.doubts.of_sender(chat, person):
        own = thread_of(relay, doubt)
        if (own and thread and own.id == thread.id) or (words and words[-LONGEST_EARLIER:] in doubt.text):
            drop(relay, doubt)


def drop_old(relay: Relay) -> None:
    for doubt in relay.store.doubts.noted_by(relay.clock() - KEPT_FOR):
        drop(relay, doubt)
