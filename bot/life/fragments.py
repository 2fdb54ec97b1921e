"""A question that is typed as several messages is one question. Nobody waits for the last: the pings are edited."""

from bot.happenings import Said
from bot.life import attachments, emergencies, rerouting
from bot.relay import Relay
from engines.text.reading import Reading
from storage.conversation import Fragment
from storage.threads import Thread

NO_WORDS = "📎"
"""The title of a question that is only an attachment."""
LONGEST_QUESTION = 12_000


def question_at(relay: Relay, said: Said) -> Thread | None:
    """The question that a message is, or is a part of."""
    fragment = relay.store.fragments.at(said.chat, said.message)
    return relay.store.threads[fragment.thread] if fragment else relay.store.threads.at(said.chat, said.message)


def continued_by(relay: Relay, said: Said) -> Thread | None:
    """The question that the sender is still typing, if any."""
    thread = next(iter(relay.store.threads.open_for(said.sender.id)), None) if said.sender else None
    if (
        thread is None
        or (thread.chat, thread.topic) != (said.chat, said.topic)
        or relay.store.replies.of_thread(thread.id)
    ):
        return None
    # In a flood, a question overtakes talk that came before it, which may be its own message.
    if (said.message or 0) <= (thread.message or 0):
        return None
    text = relay.store.history[thread.question].text
    awaited = said.private and not text and relay.clock() - thread.active_at < relay.policy.wave_gap
    # In a group the time does not start again with each message, or a whole conversation could be taken in.
    fresh = relay.clock() - (thread.active_at if said.private else thread.opened_at) < relay.policy.fragment_gap
    return thread if (fresh or awaited) and len(text) + len(said.text) < LONGEST_QUESTION else None


def extend(relay: Relay, said: Said, thread: Thread) -> None:
    attachments.keep(relay, said, thread.message)
    relay.store.threads.update(thread, active_at=relay.clock())
    relay.touch(thread.id)
    if said.text:
        first = _first_message(relay, thread)
        relay.store.fragments.add(Fragment(thread=thread.id, chat=said.chat, message=said.message or 0, text=said.text))
        _rewrite(relay, said, thread, first)


def edit(relay: Relay, said: Said, thread: Thread, fragment: Fragment | None) -> None:
    first = _first_message(relay, thread) if fragment else said.text
    if fragment:
        relay.store.fragments.update(fragment, text=said.text)
    _rewrite(relay, said, thread, first)


def _later_messages(relay: Relay, thread: Thread) -> str:
    return "\n".join(fragment.text for fragment in relay.store.fragments.of_thread(thread.id))


def _first_message(relay: Relay, thread: Thread) -> str:
    return relay.store.history[thread.question].text.removesuffix(_later_messages(relay, thread)).strip()


def _rewrite(relay: Relay, said: Said, thread: Thread, first: str) -> None:
    text = f"{first}\n{_later_messages(relay, thread)}".strip()
    if text == relay.store.history[thread.question].text:
        return
    relay.store.history.amend(thread.question, title="", text=text)
    relay.touch(thread.id)
    _route_again(relay, thread, relay.engines.keep(relay.engines.read(text)))
    # Signs from several messages add up, unless they have already raised their alarm.
    adds_up = text != said.text and not relay.store.alerts.of_thread(thread.id)
    emergencies.watch(relay, said, thread, whole=text if adds_up else "")


def _route_again(relay: Relay, thread: Thread, reading: Reading) -> None:
    question = relay.store.history[thread.question]
    if question.department is None and thread.state == "open" and thread.needs_doctor:
        best, suggestions = rerouting.guess(relay, question, reading)
        rerouting.move(relay, thread, best, None)
        relay.store.threads.update(thread, suggestions=suggestions)
