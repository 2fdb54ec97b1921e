"""Asks each person once whether the models may learn from their messages, and records the choice."""

from collections.abc import Sequence

from bot.core.context import WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.messenger import Place
from bot.core.outgoing import Button, Message, button
from bot.core.permissions import Refusal
from bot.core.translation import N_, Translate
from storage.store import Store
from storage.tables.outbox import MessageKind, Priority
from storage.tables.threads import Thread


def ask_once(ctx: WriteContext, incoming: IncomingMessage, thread: Thread | None = None) -> None:
    """Asks the sender, unless they have been asked. In an emergency or a doubt, it is left for their next time.

    A group sees the question only if the bot cannot write to them in private.
    """
    person = ctx.store.people[incoming.person or 0]
    if person.consent_asked or person.consent or _may_be_in_danger(ctx.store, person.id):
        return
    if thread and (thread.urgent or thread.advert or _may_be_in_danger(ctx.store, thread.asker)):
        return
    ctx.store.people.update(person, consent_asked=True)
    place = Place(person.id) if person.reachable else Place(incoming.chat, incoming.topic, incoming.message)
    question = _question(ctx.i18n.for_reader(incoming.sender))
    # A card or a receipt is written later in this transaction, and must go out first.
    priority = Priority.SPARE if thread else Priority.ROUTINE
    ctx.messenger.send_to(place, question, MessageKind.CONSENT, person.id, priority=priority)


def postpone(store: Store, person: int) -> None:
    """Takes back the question if it has yet to go out, so that it is asked next time."""
    for post in store.outbox.about(MessageKind.CONSENT, person):
        if post.delivery in ("pending", "blocked"):
            store.outbox.remove(post)
            store.people.update(store.people[person], consent_asked=False)


def ask_again(ctx: WriteContext, incoming: IncomingMessage) -> None:
    _ask_in_reply(ctx, incoming, "", [])


def ask_for_a_tap(ctx: WriteContext, incoming: IncomingMessage, elsewhere: Sequence[Button]) -> None:
    """Answers a typed yes or no. It is not taken for the choice, since it may have been meant `elsewhere`."""
    words = N_("Please choose with a button. I have changed nothing, and have not passed your message on.")
    _ask_in_reply(ctx, incoming, ctx.i18n.translate(words, incoming.sender), elsewhere)


def _ask_in_reply(ctx: WriteContext, incoming: IncomingMessage, preface: str, elsewhere: Sequence[Button]) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    question = _question(_)
    lines = [preface, *question.lines]
    if incoming.private:
        agrees = ctx.store.people[incoming.chat].consent
        lines.append(
            _("At present I learn from your messages.") if agrees else _("At present I do not learn from them.")
        )
    message = Message(lines, [*question.buttons, elsewhere], silent=True)
    ctx.messenger.reply(incoming, message, MessageKind.CONSENT, incoming.person)


def record(ctx: WriteContext, press: ButtonPress, agreed: bool) -> str | None:
    """Records the choice. A group never learns it: the question is deleted there, whichever it was."""
    asked_in_groups = [post for post in ctx.store.outbox.about(MessageKind.CONSENT, press.sender.id) if post.chat < 0]
    if press.chat < 0 and ctx.store.outbox.at(press.chat, press.message) not in asked_in_groups:
        raise Refusal(N_("That button is for somebody else."))
    person = ctx.register(press.sender)
    ctx.store.people.update(person, consent=agreed, consent_asked=True, consent_changed_at=ctx.clock())
    for post in asked_in_groups:
        ctx.messenger.take_back(post)
    outcome = N_("Thank you. I may learn from your messages.") if agreed else N_("I will not learn from your messages.")
    if press.chat < 0:
        return outcome
    _ = ctx.i18n.for_reader(press.sender)
    ctx.messenger.replace_pressed(press, _(outcome) + " " + _("/learning changes this."))
    return None


def _may_be_in_danger(store: Store, person: int) -> bool:
    return bool(store.alerts.open_about(person)) or store.doubts.any_about(person)


def _question(_: Translate) -> Message:
    words = _(
        "May I learn from your questions and answers in this community, to pick departments and helpers better? "
        "You get the same help either way, and can change your mind at any time."
    )
    return Message([words], [[button(_("Yes, you may"), "consent", 1), button(_("No"), "consent", 0)]], silent=True)
