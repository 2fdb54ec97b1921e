"""Questions that still lack a doctor's answer, for helpers to take."""

import secrets
from itertools import islice

from bot.happenings import Press, Said
from bot.language import N_
from bot.life import access
from bot.life.dispatch import case_of, send_ping
from bot.messages import Line, Message, bold, button, preview, quote
from bot.relay import Refusal, Relay
from bot.views.card import heading
from engines.workload import Workload
from storage.threads import Thread

MOST_SHOWN = 10


def show_queue(relay: Relay, said: Said) -> None:
    if said.chat not in relay.moderators() and not relay.role_of(said.chat):
        raise Refusal(N_("The queue is for approved helpers. Send /apply to become one."))
    if not send_queue(relay, said.chat):
        raise Refusal(N_("No question is waiting for you."))


def send_queue(relay: Relay, person: int, silent: bool = False) -> bool:
    """Sends nothing, and says so, if nothing is waiting for them."""
    _, moderates = relay.language_of(person), person in relay.moderators()
    waiting = (t for t in relay.store.threads.needing_a_doctor() if moderates or _may_take(relay, person, t))
    threads = list(islice(waiting, MOST_SHOWN + 1))
    lines: list[Line | str] = [bold(_("Waiting for an answer"))]
    buttons = []
    for thread in threads[:MOST_SHOWN]:
        text = preview(relay.store.history[thread.question].full_text)
        lines += [bold(("🚨 " if thread.urgent else "") + heading(relay, thread, _)), quote(text)]
        if _may_take(relay, person, thread):
            buttons.append([button(_("Take #{number}").format(number=thread.id), "claim", thread.id)])
    more = _("More are waiting behind these.") if len(threads) > MOST_SHOWN else ""
    if threads:
        subject = secrets.randbits(62)
        relay.say(person, Message([*lines, more], buttons, silent=silent), "queue", subject)
        relay.store.outbox.note_quotations("queue", subject, [thread.question for thread in threads[:MOST_SHOWN]])
    return bool(threads)


def claim(relay: Relay, press: Press, number: int) -> None:
    thread, person = access.open_thread(relay, number), press.sender.id
    role = relay.role_of(person)
    if role is None or not _may_take(relay, person, thread):
        raise Refusal(N_("You already have that question, or it is not one for you."))
    if len(relay.store.pings.open_for(person)) >= (relay.meet(press.sender).cap or relay.policy.open_ping_cap):
        raise Refusal(N_("You have as many open questions as you can hold. Answer or pass one first."))
    send_ping(relay, thread, relay.meet(press.sender).id, role, "chosen")


def _may_take(relay: Relay, person: int, thread: Thread) -> bool:
    member = relay.store.members.of_person(person)
    if member is None or person == thread.asker or not relay.may_help(person, thread):
        return False
    if any(ping.helper == person for ping in relay.store.pings.open_in(thread.id)):
        return False
    if member.role == "doctor":
        return True
    return bool(relay.engines.rank("peer", [member], case_of(relay, thread), Workload(), 1))
