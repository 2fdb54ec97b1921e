"""Offers help when talk in a group looks like a health question, where moderators have allowed that."""

from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message, button
from bot.questions.fragments import question_at
from engines.screening.screener import Screening
from storage.tables.accounts import GroupChat
from storage.tables.outbox import MessageKind


def offer_help(ctx: WriteContext, incoming: IncomingMessage, screening: Screening) -> None:
    group = ctx.store.groups.get(incoming.chat) if screening.is_question and not screening.urgent else None
    if group and group.enabled and _may_offer(ctx, group, incoming) and not question_at(ctx.store, incoming):
        ctx.store.groups.update(group, offered_at=ctx.clock())
        _ = ctx.i18n.for_reader(incoming.sender)
        words = _("Shall I pass this to a doctor and to fellow patients? (/offers turns these off for you.)")
        message = Message([words], [[button(_("Yes, ask them"), "offer")]], silent=True)
        ctx.messenger.reply(incoming, message, MessageKind.OFFER)


def _may_offer(ctx: ReadContext, group: GroupChat, incoming: IncomingMessage) -> bool:
    if incoming.sender is None or not group.noticing_by_topic.get(str(incoming.topic), group.noticing):
        return False
    person = ctx.store.people.get(incoming.sender.id)
    rested = group.offered_at is None or ctx.clock() - group.offered_at >= ctx.policy.offer_cooldown
    return rested and not ctx.store.people.is_banned(incoming.sender.id) and (person is None or person.wants_offers)
