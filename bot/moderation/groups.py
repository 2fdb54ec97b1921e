"""What the bot does in a group."""

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Button, Line, Message, bold
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.moderation.community_settings import ask_for_numbers
from storage.tables.accounts import GroupChat


def set_up(ctx: WriteContext, incoming: IncomingMessage) -> None:
    moderator = permissions.require_moderator(ctx, incoming.sender)
    _ = ctx.i18n.for_reader(incoming.sender)
    enabled = _switch(incoming.text or "on")
    group = ctx.store.groups.get(incoming.chat) or ctx.store.groups.add(GroupChat(id=incoming.chat))
    ctx.store.groups.update(group, enabled=enabled, title=incoming.chat_title)
    ctx.store.outbox.retry_failed(group.id)
    log_action(ctx, moderator, "enable-group" if enabled else "disable-group", detail=group.title)
    if not enabled:
        ctx.messenger.reply(
            incoming, _("I no longer take questions or watch for emergencies here. Open questions carry on.")
        )
        return
    lines: list[Line | str] = [
        bold(_("CareRelay is on in this group.")),
        _("Send /ask and your question, and I will pass it to doctors and fellow patients."),
        _("I check other messages for signs of an emergency, and do not keep them. I can miss one.")
        if ctx.bot.hears_group_talk
        else _("My privacy mode is on, so unless I am an admin I see only commands and replies to my own messages."),
    ]
    links = [
        Button(_("Ask in private"), url=ctx.bot.link("ask")),
        Button(_("Offer to help"), url=ctx.bot.link("apply")),
    ]
    ctx.messenger.reply(incoming, Message(lines, [links]))
    ask_for_numbers(ctx, moderator)


def set_noticing(ctx: WriteContext, incoming: IncomingMessage) -> None:
    moderator = permissions.require_moderator(ctx, incoming.sender)
    _ = ctx.i18n.for_reader(incoming.sender)
    group = ctx.store.groups.get(incoming.chat)
    noticing = _switch(incoming.text)
    if not (group and group.enabled):
        raise Refusal(N_("Send /setup first."))
    if incoming.topic:
        ctx.store.groups.update(group, noticing_by_topic=group.noticing_by_topic | {str(incoming.topic): noticing})
    else:
        ctx.store.groups.update(group, noticing=noticing)
    log_action(ctx, moderator, "noticing-on" if noticing else "noticing-off", detail=group.title)
    on = _("I will offer help here when I notice a health question. Anyone can opt out with /offers.")
    ctx.messenger.reply(incoming, on if noticing else _("I will not offer help here unless I am asked."))


def toggle_offers(ctx: WriteContext, incoming: IncomingMessage) -> None:
    if incoming.sender is None:
        raise Refusal(permissions.NOT_ANONYMOUSLY)
    person = ctx.register(incoming.sender)
    _ = ctx.i18n.for_reader(incoming.sender)
    ctx.store.people.update(person, wants_offers=not person.wants_offers)
    again = _("I may offer you help in groups again.")
    ctx.messenger.reply(
        incoming, again if person.wants_offers else _("I will not offer you help in groups. /offers undoes this.")
    )


def _switch(word: str) -> bool:
    if word.lower() not in ("on", "off"):
        raise Refusal(N_("Add on or off to that command."))
    return word.lower() == "on"
