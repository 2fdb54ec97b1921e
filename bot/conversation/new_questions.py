"""A message becomes a question, if its sender may ask here."""

from dataclasses import replace

from bot.conversation import small_talk
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Button, Message
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies import alarms
from bot.emergencies.screening import screen, screen_and_alarm
from bot.matching.live_engines import EngineContext
from bot.questions import admission, follow_ups, waves
from bot.questions.asking import open_thread
from bot.questions.fragments import NO_WORDS, question_at
from storage.tables.outbox import MessageKind


def ask_command(ctx: EngineContext, incoming: IncomingMessage) -> None:
    quoted = incoming.reply_to
    if (
        quoted
        and quoted.sender
        and incoming.sender
        and quoted.sender.id == incoming.sender.id
        and (quoted.text or quoted.media)
    ):
        thread = question_at(ctx.store, quoted)
        if thread is None or not (incoming.text or incoming.media):
            incoming = replace(
                quoted, sender=incoming.sender, topic=incoming.topic, text=f"{quoted.text}\n{incoming.text}".strip()
            )
        elif thread.state == "open":
            follow_ups.follow_up(ctx, incoming, thread, screen_and_alarm(ctx, incoming, thread))
            return
    ask_unless_small_talk(ctx, incoming)


def ask_unless_small_talk(ctx: EngineContext, incoming: IncomingMessage) -> None:
    if small_talk.says_nothing(incoming):
        prompt = ctx.i18n.translate(N_("What is your question? Reply to this message with it."), incoming.sender)
        ctx.messenger.reply(incoming, Message([prompt], asks_for_reply=True), MessageKind.ASK_PROMPT)
    else:
        ask(ctx, incoming)


def ask(ctx: EngineContext, incoming: IncomingMessage) -> None:
    group = ctx.store.groups.get(incoming.chat)
    if incoming.sender is None or not (incoming.private or (group and group.enabled)):
        screen_and_alarm(ctx, incoming)
        _send_to_private_chat(ctx, incoming)
        return
    if question_at(ctx.store, incoming):
        raise Refusal(N_("That message is already a question."))
    if why := admission.barred(ctx, incoming.sender.id, incoming.private):
        screen_and_alarm(ctx, incoming)
        raise Refusal(why)
    screening = screen(ctx, incoming)
    if not screening.urgent and admission.has_asked_enough(ctx, incoming.sender.id):
        raise Refusal(admission.TOO_MANY)

    # The doctors need the earlier messages that made this one urgent.
    text = screening.conversation if screening.urgent and incoming.text in screening.conversation else incoming.text
    reading = ctx.engines.keep(ctx.engines.read(text or NO_WORDS))
    thread = open_thread(ctx, replace(incoming, text=text), incoming.sender, reading)
    if screening.urgent:
        alarms.raise_alarm(ctx, incoming, screening, thread)
    else:
        waves.restart(ctx, thread)
    if not incoming.text:
        words = ctx.i18n.translate(N_("Please add a few words, so that I can find the right doctor."), incoming.sender)
        ctx.messenger.tell_asker(thread, Message([words], asks_for_reply=True))


def _send_to_private_chat(ctx: WriteContext, incoming: IncomingMessage) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    if incoming.sender is None:
        why = _("I cannot take a question from an anonymous sender, but you can ask me in private.")
    else:
        why = _("I take questions in this group once a moderator has sent /setup. You can ask me in private now.")
    ctx.messenger.reply(incoming, Message([why], [[Button(_("Ask in private"), url=ctx.bot.link("ask"))]]))
