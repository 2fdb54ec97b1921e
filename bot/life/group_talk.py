"""Talk in a group that is not addressed to the bot. It is screened, and kept only for an alarm or a doubt."""

from dataclasses import replace

from bot.happenings import Press, Said
from bot.language import N_
from bot.life import asking, emergencies
from bot.life.fragments import question_at
from bot.messages import Message, button
from bot.relay import Refusal, Relay
from storage.people import Group


def overhear(relay: Relay, said: Said) -> None:
    group = relay.store.groups.get(said.chat)
    if not (group and group.enabled and said.text):
        return
    screening = emergencies.screen(relay, said)
    if screening.urgent:
        emergencies.raise_alarm(relay, said, screening, None, offer=said.sender is not None)
    elif screening.is_question and _may_offer(relay, group, said) and not question_at(relay, said):
        relay.store.groups.update(group, offered_at=relay.clock())
        _ = relay.language_of(said.sender)
        words = _("Shall I pass this to a doctor and to fellow patients? (/offers turns these off for you.)")
        relay.reply(said, Message([words], [[button(_("Yes, ask them"), "offer")]], silent=True), "offer")


def screen_aside(relay: Relay, said: Said) -> None:
    """For words that are not the sender's own question, wherever they were said."""
    if said.private:
        emergencies.watch(relay, said)
    else:
        overhear(relay, said)


def _may_offer(relay: Relay, group: Group, said: Said) -> bool:
    if said.sender is None or said.edited or not group.noticing_by_topic.get(str(said.topic), group.noticing):
        return False
    person = relay.store.people.get(said.sender.id)
    rested = group.offered_at is None or relay.clock() - group.offered_at >= relay.policy.offer_cooldown
    return rested and not relay.store.people.is_banned(said.sender.id) and (person is None or person.wants_offers)


def take_offer(relay: Relay, press: Press) -> None:
    """The text was not kept: Telegram hands it back with the press, as the message that the offer replied to."""
    if press.under is None or not press.under.text:
        raise Refusal(N_("I can no longer see that message. Please use /ask."))
    if press.under.sender is None or press.under.sender.id != press.sender.id:
        raise Refusal(N_("Only the person who wrote it can do that. You can /ask your own question."))
    asking.ask(relay, replace(press.under, sender=press.sender, topic=press.topic))
    pressed = relay.store.outbox.at(press.chat, press.message)
    if pressed and pressed.kind == "offer":
        relay.replace_pressed(press, relay.language_of(press.sender)(N_("Sent as a new question.")))
