"""Asks a helper or a moderator where their private message belongs, and holds it until they say."""

from datetime import timedelta

from bot.conversation.gather_situation import conversations_of
from bot.conversation.reply_target import Target, entry_draft_in_hand, find_target
from bot.conversation.situation import Conversation, Intent
from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage, Sender
from bot.core.outgoing import Button, Message, button, named_button, preview
from bot.core.translation import Translate
from bot.questions import attachments
from storage.store import Store
from storage.tables.outbox import MessageKind, mention
from storage.tables.replies import Draft, columns_of

MOST_PLACES_OFFERED = 6
# What may be an emergency, or the answer to one, does not wait long for them to choose.
URGENT_WAIT = timedelta(minutes=2)


def ask_where(ctx: WriteContext, incoming: IncomingMessage, is_their_emergency: bool, is_pressing: bool) -> None:
    due_at = ctx.clock() + (URGENT_WAIT if is_pressing else ctx.policy.draft_wait)
    draft = Draft(
        person=incoming.chat,
        message=incoming.message or 0,
        due_at=due_at,
        urgent=is_their_emergency,
        **columns_of(incoming.content),
    )
    ctx.store.drafts.add(draft)
    attachments.keep(ctx.store, incoming)
    _ = ctx.i18n.for_reader(incoming.sender)
    places = _places(ctx, incoming, find_target(ctx.store, incoming), _)[:MOST_PLACES_OFFERED]
    rest = [button(_("New question"), "move", "new", 0), button(_("Discard"), "move", "nowhere", 0)]
    places += _places_in_an_entry(ctx, incoming, _)
    message = Message([_("Where does this belong?")], [*([place] for place in places), rest])
    ctx.messenger.send(incoming.chat, message, MessageKind.DRAFT, draft.id, reply_to=incoming.message)


def likeliest_place(ctx: ReadContext, incoming: IncomingMessage) -> list[Button]:
    """Returns a button for where else a private message most likely belongs, if anywhere."""
    return _places(ctx, incoming, Target(), ctx.i18n.for_reader(incoming.sender), active_only=True)[:1]


def finish(ctx: WriteContext, draft: Draft, outcome: str) -> None:
    ctx.store.drafts.remove(draft)
    words = ctx.i18n.translate(outcome, draft.person)
    ctx.messenger.send(draft.person, words, MessageKind.DRAFT, draft.id, edit_only=True)


def as_message(store: Store, draft: Draft) -> IncomingMessage:
    person = store.people[draft.person]
    sender = Sender(person.id, person.name, person.language)
    return IncomingMessage(person.id, draft.message, sender, draft.text, formatting=draft.formatting)


def _places(
    ctx: ReadContext, incoming: IncomingMessage, target: Target, _: Translate, active_only: bool = False
) -> list[Button]:
    conversations = [one for one in conversations_of(ctx, incoming.chat, target) if one.active or not active_only]
    places = [place for one in conversations for place in _buttons_for(ctx, one, _)]
    for alert in ctx.store.alerts.open_about(incoming.chat):
        if alert.is_conversation:
            places.append(button(_("To the moderator who is helping me"), "move", "moderator", alert.id))
    for thread in ctx.store.threads.open_for(incoming.chat):
        if not thread.office:
            places.append(button(_("Add to #{number}").format(number=thread.id), "move", "add", thread.id))
    return places


def _places_in_an_entry(ctx: ReadContext, incoming: IncomingMessage, _: Translate) -> list[Button]:
    if (in_hand := entry_draft_in_hand(ctx, incoming)) is None:
        return []
    labels = {Intent.ENTRY_QUESTION: _("The entry's question"), Intent.ENTRY_ANSWER: _("The entry's answer")}
    if ctx.store.library[in_hand.id].text:
        labels[Intent.ENTRY_ADDITION] = _("Add it to the entry's answer")
    return [button(label, "move", intent, in_hand.id) for intent, label in labels.items()]


def _buttons_for(ctx: ReadContext, conversation: Conversation, _: Translate) -> list[Button]:
    """Returns its buttons. They name a question by its number and department, since a label is nobody's to quote."""
    thread = conversation.thread
    where = " " + _("(in the group)") if conversation.public else ""
    if alert := conversation.alert:
        label = _("To {name}").format(name=preview(alert.name, 24) or _("an anonymous sender"))
        whose = mention("alert", alert.id)
        buttons = [named_button(f"🚨 {label}{where}", whose, "move", "alert", alert.id)]
        person = ctx.store.people.get(alert.person or 0)
        if conversation.public and person and person.reachable:
            buttons.append(
                named_button(f"🚨 {label} " + _("(in private)"), whose, "move", "alert-in-private", alert.id)
            )
        return buttons
    assert thread
    if conversation.kind == "asker":
        return [button(_("To the asker of #{number}").format(number=thread.id) + where, "move", "asker", thread.id)]
    label = _("Answer #{number}: {text}").format(number=thread.id, text=_(ctx.departments.label(thread.department)))
    return [button(label + where, "move", "answer", thread.id)]
