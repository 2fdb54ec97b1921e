"""A question comes in, and is screened, routed and given its first wave."""

import uuid
from dataclasses import replace

from bot.happenings import Press, Said, Sender
from bot.language import N_
from bot.life import admission, attachments, emergencies, following_up, rerouting, small_talk, waves
from bot.life.access import own_open_thread
from bot.life.fragments import NO_WORDS, question_at
from bot.life.similar import solved_like
from bot.messages import Button, Message
from bot.people.languages import language_of_question
from bot.relay import Refusal, Relay
from engines.records import Question
from engines.text.reading import Reading
from storage.threads import Thread


def ask_command(relay: Relay, said: Said) -> None:
    quoted = said.reply_to
    if (
        quoted
        and quoted.sender
        and said.sender
        and quoted.sender.id == said.sender.id
        and (quoted.text or quoted.media)
    ):
        thread = question_at(relay, quoted)
        if thread is None or not (said.text or said.media):
            said = replace(quoted, sender=said.sender, topic=said.topic, text=f"{quoted.text}\n{said.text}".strip())
        elif thread.state == "open":
            following_up.follow_up(relay, said, thread)
            return
    ask_unless_small_talk(relay, said)


def ask_unless_small_talk(relay: Relay, said: Said) -> None:
    if small_talk.says_nothing(said):
        prompt = relay.worded(N_("What is your question? Reply to this message with it."), said.sender)
        relay.reply(said, Message([prompt], asks_for_reply=True), "ask-prompt")
    else:
        ask(relay, said)


def ask(relay: Relay, said: Said) -> None:
    group = relay.store.groups.get(said.chat)
    if said.sender is None or not (said.private or (group and group.enabled)):
        emergencies.watch(relay, said)
        _send_to_private_chat(relay, said)
        return
    if question_at(relay, said):
        raise Refusal(N_("That message is already a question."))
    if why := admission.barred(relay, said.sender.id, said.private):
        emergencies.watch(relay, said)
        raise Refusal(why)
    screening = emergencies.screen(relay, said)
    if not screening.urgent and admission.has_asked_enough(relay, said.sender.id):
        raise Refusal(admission.TOO_MANY)

    # The doctors need the earlier messages that made this one urgent.
    text = screening.conversation if screening.urgent and said.text in screening.conversation else said.text
    reading = relay.engines.keep(relay.engines.read(text or NO_WORDS))
    thread = _open_thread(relay, replace(said, text=text), said.sender, reading)
    if screening.urgent:
        emergencies.raise_alarm(relay, said, screening, thread)
    else:
        waves.restart(relay, thread)
    if not said.text:
        words = relay.worded(N_("Please add a few words, so that I can find the right doctor."), said.sender)
        relay.tell_asker(thread, Message([words], asks_for_reply=True))


def _open_thread(relay: Relay, said: Said, sender: Sender, reading: Reading) -> Thread:
    now, asker = relay.clock(), relay.meet(sender)
    author = relay.store.members.enrol(asker.id, now).id
    question = Question(
        id=uuid.uuid4().hex, author=author, asked_at=now, title="" if said.text else NO_WORDS, text=said.text
    )
    relay.store.history.save(question, "chat", said.private, None if said.private else said.chat)
    attachments.keep(relay, said)
    department, suggestions = rerouting.guess(relay, question, reading)
    thread = Thread(
        question=question.id,
        asker=asker.id,
        chat=said.chat,
        topic=said.topic,
        message=said.message,
        private=said.private,
        peers_welcome=not said.private,
        department=department,
        suggestions=suggestions,
        similar=solved_like(relay, said.chat, reading) if said.text and not said.private else [],
        language=language_of_question(said.text, relay.language_tag(sender)),
        opened_at=now,
        active_at=now,
    )
    return relay.store.threads.add(thread)


def _send_to_private_chat(relay: Relay, said: Said) -> None:
    _ = relay.language_of(said.sender)
    if said.sender is None:
        why = _("I cannot take a question from an anonymous sender, but you can ask me in private.")
    else:
        why = _("I take questions in this group once a moderator has sent /setup. You can ask me in private now.")
    relay.reply(said, Message([why], [[Button(_("Ask in private"), url=relay.link("ask"))]]))


def welcome_peers(relay: Relay, press: Press, number: int) -> str:
    thread = own_open_thread(relay, press, number)
    if thread.urgent:
        raise Refusal(N_("This may be urgent, so it stays with doctors."))
    if not thread.peers_welcome:
        relay.store.threads.update(thread, peers_welcome=True, peers_owed=relay.policy.wave_size)
        relay.touch(thread.id)
    return N_("Fellow patients will be asked as they are free. They will not see your name.")


def ask_another_doctor(relay: Relay, press: Press, number: int) -> str:
    thread = own_open_thread(relay, press, number)
    if not thread.needs_doctor:
        waves.restart(relay, thread, with_peers=False)
    return N_("I am looking for another doctor.")
