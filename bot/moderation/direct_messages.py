"""A moderator and a patient write to each other through the bot, about an emergency or a question."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.audit_log import log_action
from bot.core.context import ReadContext, WriteContext
from bot.core.delivery import best_of, deliveries
from bot.core.events import IncomingMessage
from bot.core.messenger import Place, askers_place
from bot.core.outgoing import Message, bold, button, italic, of_person, of_question, quote
from bot.core.translation import N_
from bot.emergencies import alerts, taking
from bot.emergencies.messages import alert_title, audience, leave_button
from bot.questions import attachments, closing
from bot.questions.messages.card import has_private_details
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.alerts import Alert
from storage.tables.messages import DirectMessage
from storage.tables.outbox import Mention, MessageKind, Priority, mention
from storage.tables.replies import Delivery, columns_of
from storage.tables.threads import Thread

FAILED = N_("⚠️ That has not been delivered: Telegram refused it, or its voice or picture. Please try in words.")
BLOCKED = N_("⚠️ That has not been delivered, since I cannot reach them. I will try again when I hear from them.")


def to_person(
    ctx: WriteContext, moderator: int, incoming: IncomingMessage, alert: Alert | None, thread: Thread | None
) -> None:
    """Sends a moderator's words. Writing about an emergency that nobody has takes it."""
    if alert is None and thread:
        alert = next((one for one in ctx.store.alerts.of_thread(thread.id) if not one.closed), None)
    if alert and not alert.taken_by:
        taking.assign(ctx, alert, moderator)
    direct = _keep(ctx, moderator, incoming, alert, thread, from_moderator=True)
    log_action(ctx, moderator, "message-asker", thread=direct.thread)
    if thread and thread.office and thread.state == "open":
        closing.end(ctx, thread, "settled")
    show(ctx, direct, [_persons_place(ctx.store, alert, thread)])


def to_moderator(ctx: WriteContext, incoming: IncomingMessage, alert: Alert | None, thread: Thread | None) -> None:
    """Sends a patient's words to the moderator whom they are talking with, or else to all of them."""
    moderators = ctx.roles.moderators()
    partner = alert.taken_by if alert else _partner_in(ctx.store, thread)
    if alert and incoming.private:
        # What is said in private gets its reply in private.
        remind_at = ctx.clock() + ctx.policy.owner_reminder_gap if alert.taken_by else alert.remind_at
        ctx.store.alerts.update(alert, in_private=True, person_left=False, remind_at=remind_at)
        alerts.show(ctx, alert)
    direct = _keep(ctx, incoming.person or 0, incoming, alert, thread, from_moderator=False)
    show(ctx, direct, [Place(reader) for reader in ([partner] if partner and partner in moderators else moderators)])


def take_back(ctx: WriteContext, direct: DirectMessage) -> None:
    ctx.store.direct_messages.update(direct, taken_back=True, **columns_of(RichText()))
    attachments.remove_with(ctx, direct.chat, direct.message)
    show(ctx, direct)


def show(ctx: WriteContext, direct: DirectMessage, new_places: Sequence[Place] = ()) -> None:
    """Brings a direct message, its media and its receipt up to date, and sends it to any new places."""
    posts = ctx.store.outbox.about(MessageKind.DIRECT, direct.id)
    places = [*(Place(post.chat, post.topic, post.reply_to) for post in posts if post.part == 0), *new_places]
    priority = Priority.CORRECTION if direct.taken_back else Priority.EMERGENCY if direct.alert else Priority.ANSWER
    for place in places:
        if direct.from_moderator or place.chat in ctx.roles.moderators():
            ctx.messenger.send_to(
                place,
                _message(ctx, direct, place.chat),
                MessageKind.DIRECT,
                direct.id,
                thread=direct.thread,
                priority=priority,
                edit_only=direct.taken_back,
            )
            for attachment in ctx.store.attachments.anchored_at(direct.chat, direct.message):
                ctx.messenger.copy(attachment, place, direct.thread, priority, *_about(ctx.store, direct))
    found = best_of(deliveries(ctx.store, MessageKind.DIRECT, direct.id, (direct.chat, direct.message)).values())
    has_failed = found in ("blocked", "refused", None) and not direct.taken_back
    if direct.message and direct.chat > 0:
        receipt = _receipt(ctx, direct, found, in_group=any(place.chat < 0 for place in places))
        ctx.messenger.send(direct.chat, receipt, MessageKind.DIRECT_RECEIPT, direct.id, reply_to=direct.message)
    if has_failed:
        # A message of its own, since an edit of the receipt would notify nobody.
        words = ctx.i18n.translate(FAILED if found == "refused" else BLOCKED, direct.sender)
        ctx.messenger.send(
            direct.chat, words, MessageKind.DIRECT_FAILURE, direct.id, reply_to=direct.message, priority=priority
        )


def is_public(store: Store, thread: Thread) -> bool:
    """Returns whether a moderator's message about a question would appear in a group."""
    alert = next((one for one in store.alerts.of_thread(thread.id) if not one.closed), None)
    return _persons_place(store, alert, thread).chat < 0


def _partner_in(store: Store, thread: Thread | None) -> int | None:
    """Returns the moderator who wrote last. If that was about an emergency, it is whoever has that now."""
    earlier = store.direct_messages.of_thread(thread.id) if thread else []
    last = next((one for one in reversed(earlier) if one.from_moderator), None)
    alert = store.alerts.get(last.alert or 0) if last else None
    return alert.taken_by if alert else last.sender if last else None


def _persons_place(store: Store, alert: Alert | None, thread: Thread | None) -> Place:
    if alert:
        is_elsewhere = alert.in_private and alert.person and alert.chat < 0
        return Place(alert.person or 0) if is_elsewhere else Place(alert.chat, alert.topic, alert.message)
    assert thread
    wrote_in_private = any(
        one.chat > 0 and not one.from_moderator for one in store.direct_messages.of_thread(thread.id)
    )
    return askers_place(thread, wrote_in_private or has_private_details(store, thread))


def _keep(
    ctx: WriteContext,
    sender: int,
    incoming: IncomingMessage,
    alert: Alert | None,
    thread: Thread | None,
    from_moderator: bool,
) -> DirectMessage:
    attachments.keep(ctx.store, replace(incoming, media=incoming.media or incoming.personal_media))
    direct = DirectMessage(
        alert=alert.id if alert else None,
        thread=thread.id if thread else alert.thread if alert else None,
        sender=sender,
        from_moderator=from_moderator,
        chat=incoming.chat,
        message=incoming.message,
        sent_at=ctx.clock(),
        **columns_of(incoming.content),
    )
    return ctx.store.direct_messages.add(direct)


def _about(store: Store, direct: DirectMessage) -> list[Mention]:
    """Returns what it goes with: its alert, or else a question that takes its asker's words along when withdrawn."""
    if direct.alert:
        return [mention("alert", direct.alert)]
    thread = store.threads.get(direct.thread or 0)
    return [of_question(thread)] if thread and thread.state != "withdrawn" and not direct.from_moderator else []


def _message(ctx: ReadContext, direct: DirectMessage, chat: int) -> Message:
    alert = ctx.store.alerts.get(direct.alert or 0)
    thread = ctx.store.threads.get(direct.thread or 0)
    person = alert.person if alert else thread.asker if thread else None
    _ = ctx.i18n.for_reader(person if direct.from_moderator else chat)
    if direct.taken_back:
        return Message([italic(_("This message was taken back by its sender."))])
    words = quote(direct.content, of_person(direct.sender), *_about(ctx.store, direct))
    if direct.from_moderator:
        is_talking = alert and alert.is_conversation and chat > 0
        hint = "" if is_talking else _("Reply to this message to write back.")
        return Message([bold(_("From a moderator")), words, hint])
    if alert:
        return Message([bold(alert_title(alert, _)), _("They wrote back:"), words, audience(alert, _)])
    title = _("The person who asked #{number} wrote back:").format(number=direct.thread)
    where = (
        _("A reply to this message will be public in their group.") if thread and is_public(ctx.store, thread) else ""
    )
    return Message([bold(title), words, where])


def _receipt(ctx: ReadContext, direct: DirectMessage, found: Delivery | None, in_group: bool) -> Message:
    _ = ctx.i18n.for_reader(direct.sender)
    if direct.taken_back:
        return Message([_("Taken back.")], silent=True)
    if found not in ("pending", "delivered"):
        return Message([_("Not delivered.")], silent=True)
    alert = ctx.store.alerts.get(direct.alert or 0)
    if not direct.from_moderator:
        words = _("Passed on to a moderator.")
        buttons = [button(_("Make it a new question"), "move", "new", 0)]
        buttons += [leave_button(alert, _)] if alert and alert.is_conversation else []
    else:
        words = _("Passed on, in the group.") if in_group else _("Passed on.")
        words += f" {alert_title(alert, _)}" if alert else f" #{direct.thread}"
        buttons = [button(_("Take it back"), "move", "nowhere", 0)]
    return Message([words if found == "delivered" else _("Sending…")], [buttons], silent=True)
