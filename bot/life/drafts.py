"""Private text that replies to nothing. It is a new question, unless it could belong to something open."""

from bot.happenings import Press, Said, Sender
from bot.language import N_
from bot.life import access, answering, asking, attachments, doubts, emergencies, following_up
from bot.messages import Message, button, preview
from bot.recent import HELD_FOR
from bot.relay import Refusal, Relay
from engines.screening.screener import Screening
from storage.conversation import Draft
from storage.threads import Thread

MOST_THREADS_OFFERED = 5


def place(relay: Relay, said: Said) -> None:
    own = relay.store.threads.open_for(said.chat)
    pings = relay.store.pings.answerable_by(said.chat, relay.clock() - relay.policy.idle_after)
    if not own and not pings:
        asking.ask(relay, said)
        return
    screening = emergencies.screen(relay, said)
    if screening.urgent and not pings:
        # No time to ask where it belongs.
        if ongoing := next((thread for thread in own if _is_ongoing(relay, thread, screening)), None):
            following_up.follow_up(relay, said, ongoing)
        else:
            asking.ask(relay, said)
        return
    if screening.urgent:
        emergencies.raise_alarm(relay, said, screening, None)

    due_at = relay.clock() + relay.policy.draft_wait
    draft = relay.store.drafts.add(Draft(person=said.chat, message=said.message or 0, text=said.text, due_at=due_at))
    attachments.keep(relay, said)
    _ = relay.language_of(said.sender)
    threads = [relay.store.threads[id] for id in dict.fromkeys(ping.thread for ping in pings)]
    rows = []
    for thread in threads[:MOST_THREADS_OFFERED] + own[:MOST_THREADS_OFFERED]:
        words = _("Add to #{number}: {text}") if thread in own else _("Answer #{number}: {text}")
        text = preview(relay.store.history[thread.question].full_text, 24)
        label = words.format(number=thread.id, text=text) + ("" if thread.private else " " + _("(in the group)"))
        rows.append([button(label, "place", draft.id, thread.id)])
    rows.append([button(_("New question"), "place", draft.id, 0), button(_("Discard"), "discard", draft.id)])
    relay.say(said.chat, Message([_("Where does this belong?")], rows), "draft", draft.id, reply_to=said.message)


def _is_ongoing(relay: Relay, thread: Thread, screening: Screening) -> bool:
    """Whether an urgent message belongs to this question: it is urgent already, or makes the message so."""
    is_context = bool(screening.conversation) and relay.clock() - thread.active_at < HELD_FOR
    return thread.private and (thread.urgent or is_context)


def choose(relay: Relay, press: Press, id: int, number: int) -> None:
    draft = _own_draft(relay, press, id)
    if number == 0:
        _ask(relay, draft)
        return
    thread = access.existing(relay.store.threads.get(number))
    pinged = any(ping.helper == draft.person for ping in relay.store.pings.of_thread(number))
    if thread.asker == draft.person and thread.state != "withdrawn":
        following_up.follow_up(relay, _as_said(relay, draft), thread)
    elif pinged:
        answering.answer(relay, _as_said(relay, draft), press.sender, thread)
    else:
        raise Refusal(access.OUT_OF_DATE)
    _finish(relay, draft, N_("Done."))


def discard(relay: Relay, press: Press, id: int) -> None:
    draft = _own_draft(relay, press, id)
    doubts.take_back(relay, draft.person, draft.person, draft.text)
    _finish(relay, draft, N_("Discarded."))


def place_overdue(relay: Relay) -> None:
    """A patient's words must not sit unread. A helper's may be an answer, which must not go out as a question."""
    for draft in relay.store.drafts.due(relay.clock()):
        if relay.role_of(draft.person) is None:
            _ask(relay, draft)
            continue
        relay.store.drafts.update(draft, due_at=None)
        words = relay.language_of(draft.person)(N_("This has not been sent. Please choose where it belongs, above."))
        relay.say(draft.person, words, reply_to=draft.message)


def _own_draft(relay: Relay, press: Press, id: int) -> Draft:
    draft = relay.store.drafts.get(id)
    if draft is None or draft.person != press.sender.id:
        raise Refusal(access.OUT_OF_DATE)
    return draft


def _as_said(relay: Relay, draft: Draft) -> Said:
    person = relay.store.people[draft.person]
    return Said(person.id, draft.message, Sender(person.id, person.name, person.language), draft.text)


def _ask(relay: Relay, draft: Draft) -> None:
    try:
        asking.ask(relay, _as_said(relay, draft))
    except Refusal as refusal:
        _finish(relay, draft, str(refusal))
    else:
        _finish(relay, draft, N_("Sent as a new question."))


def _finish(relay: Relay, draft: Draft, outcome: str) -> None:
    relay.store.drafts.remove(draft)
    relay.say(draft.person, relay.worded(outcome, draft.person), "draft", draft.id, edit_only=True)
