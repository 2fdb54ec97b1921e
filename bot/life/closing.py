"""The ways that a thread ends. Only an acceptance is a label."""

from bot.happenings import Press
from bot.language import N_
from bot.life import access, doubts, waves
from bot.messages import Button, Message
from bot.relay import Refusal, Relay
from engines.records import Answer
from storage.conversation import Reply
from storage.threads import Closure, Thread


def accept(relay: Relay, press: Press, id: int) -> str:
    reply = access.existing(relay.store.replies.get(id))
    thread = access.own_thread(relay, press, reply.thread)
    if reply.retracted or thread.state not in ("open", "idle"):
        raise Refusal(access.OUT_OF_DATE)
    # A thread that was reopened can have an earlier acceptance.
    for answer in relay.store.history[thread.question].answers:
        relay.store.history.save_answer(thread.question, Answer(id=answer.id, accepted=answer.id == reply.answer))
    end(relay, thread, "accepted")
    if relay.store.people[reply.sender].reachable:
        words = relay.language_of(reply.sender)(N_("💚 Your answer to #{number} was accepted. Thank you for helping."))
        relay.say(reply.sender, Message([words.format(number=thread.id)], silent=True))
    _invite_to_apply(relay, thread, reply)
    return N_("Thank you. Take care.")


def _invite_to_apply(relay: Relay, thread: Thread, reply: Reply) -> None:
    person, member = relay.store.people[reply.sender], relay.store.members.of_person(reply.sender)
    if person.invited_to_apply or (member and member.role != "patient") or relay.store.people.is_banned(person.id):
        return
    relay.store.people.update(person, invited_to_apply=True)
    _ = relay.language_of(person.id)
    words = _("Your experience has helped someone here. Would you like to become a peer helper?")
    message = Message([words], [[Button(_("Offer to help"), url=relay.link("apply"))]], silent=True)
    if person.reachable:
        relay.say(person.id, message)
    else:
        relay.say(reply.chat, message, topic=thread.topic, reply_to=reply.message)


def close(relay: Relay, press: Press, number: int) -> str:
    end(relay, access.own_open_thread(relay, press, number), "closed")
    return N_("Closed.")


def withdraw(relay: Relay, press: Press, number: int) -> str:
    end(relay, thread := access.own_open_thread(relay, press, number), "withdrawn")
    doubts.take_back(relay, thread.chat, thread.asker, relay.store.history[thread.question].text, thread)
    for post in relay.store.outbox.quoting(thread.question):
        relay.rewrite(post, relay.worded(N_("This list is out of date. Send /queue for a new one."), post.chat))
    return N_("Withdrawn. Helpers no longer see it.")


def close_idle(relay: Relay) -> None:
    for thread in relay.store.threads.idle_since(relay.clock() - relay.policy.idle_after):
        if thread.needs_doctor:
            _ = relay.language_of(thread.asker)
            words = _("I am sorry: no doctor here answered #{number}. Please see a doctor if it still troubles you.")
            relay.tell_asker(thread, words.format(number=thread.id))
        end(relay, thread, "idle")


def end(relay: Relay, thread: Thread, state: Closure) -> None:
    relay.store.threads.update(thread, state=state)
    waves.stop(relay, thread)
    waves.end_pings(relay, relay.store.pings.open_in(thread.id), "released")
