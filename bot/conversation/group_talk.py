"""Talk in a group that is not addressed to the bot. It is screened, and kept only for an alarm or a doubt."""

from dataclasses import replace

from bot.conversation import new_questions
from bot.core.context import ReadContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message, button
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies import alarms, screening
from bot.emergencies.screening import screen
from bot.matching.live_engines import EngineContext
from bot.questions.fragments import question_at
from storage.tables.accounts import GroupChat
from storage.tables.outbox import MessageKind


def screen_group_talk(ctx: EngineContext, incoming: IncomingMessage) -> None:
    group = ctx.store.groups.get(incoming.chat)
    if not (group and group.enabled and incoming.text):
        return
    screening = screen(ctx, incoming)
    if screening.urgent:
        alarms.raise_alarm(ctx, incoming, screening, None, offer=incoming.sender is not None)
    elif screening.is_question and _may_offer(ctx, group, incoming) and not question_at(ctx.store, incoming):
        ctx.store.groups.update(group, offered_at=ctx.clock())
        _ = ctx.i18n.for_reader(incoming.sender)
        words = _("Shall I pass this to a doctor and to fellow patients? (/offers turns these off for you.)")
        ctx.messenger.reply(
            incoming, Message([words], [[button(_("Yes, ask them"), "offer")]], silent=True), MessageKind.OFFER
        )


def screen_aside(ctx: EngineContext, incoming: IncomingMessage) -> None:
    """Screens words that are not the sender's own question, wherever they were said."""
    if incoming.private:
        screening.screen_and_alarm(ctx, incoming)
    else:
        screen_group_talk(ctx, incoming)


def _may_offer(ctx: ReadContext, group: GroupChat, incoming: IncomingMessage) -> bool:
    if (
        incoming.sender is None
        or incoming.edited
        or not group.noticing_by_topic.get(str(incoming.topic), group.noticing)
    ):
        return False
    person = ctx.store.people.get(incoming.sender.id)
    rested = group.offered_at is None or ctx.clock() - group.offered_at >= ctx.policy.offer_cooldown
    return rested and not ctx.store.people.is_banned(incoming.sender.id) and (person is None or person.wants_offers)


def take_offer(ctx: EngineContext, press: ButtonPress) -> None:
    """Turns the message that an offer was about into a question.

    The text was not kept: Telegram hands it back with the press, as the message that the offer replied to.
    """
    if press.under is None or not press.under.text:
        raise Refusal(N_("I can no longer see that message. Please use /ask."))
    if press.under.sender is None or press.under.sender.id != press.sender.id:
        raise Refusal(N_("Only the person who wrote it can do that. You can /ask your own question."))
    new_questions.ask(ctx, replace(press.under, sender=press.sender, topic=press.topic))
    pressed = ctx.store.outbox.at(press.chat, press.message)
    if pressed and pressed.kind == MessageKind.OFFER:
        ctx.messenger.replace_pressed(press, ctx.i18n.translate(N_("Sent as a new question."), press.sender))
