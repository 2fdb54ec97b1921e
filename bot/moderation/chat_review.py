"""Reviewing from Telegram, for a moderator with only a phone."""

from collections.abc import Callable

from bot.core import permissions
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message, bold, button, preview, quote
from bot.core.permissions import Refusal
from bot.core.pickers import paged
from bot.core.translation import N_
from bot.emergencies import doubts, screening, verdicts
from bot.emergencies.messages import alert_message, doubt_message
from bot.emergencies.screening import screen_and_alarm
from bot.matching.live_engines import EngineContext
from bot.moderation import question_actions
from bot.moderation.worklist import worklist
from bot.questions import follow_ups
from bot.questions.messages.moderator_summary import send_summary, summary_message
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread

MOST_SHOWN = 8


def as_button(action: Callable[[EngineContext, int, int], str]) -> Callable[[EngineContext, ButtonPress, int], str]:
    def pressed(ctx: EngineContext, press: ButtonPress, id: int) -> str:
        return action(ctx, permissions.require_moderator(ctx, press.sender), id)

    return pressed


def show_review(ctx: WriteContext, incoming: IncomingMessage) -> None:
    moderator = permissions.require_moderator(ctx, incoming.sender)
    _ = ctx.i18n.for_reader(incoming.sender)
    items = worklist(ctx)
    for item in items[:MOST_SHOWN]:
        if item.alert:
            ctx.messenger.send(
                moderator, alert_message(ctx, item.alert, moderator), MessageKind.ALERT, item.alert.id, anew=True
            )
        elif item.doubt:
            message = doubt_message(ctx, item.doubt, doubts.thread_of(ctx.store, item.doubt), _)
            ctx.messenger.send(moderator, message, MessageKind.DOUBT, item.doubt.id, anew=True)
        elif item.thread:
            message = summary_message(ctx, item.thread, _)
            ctx.messenger.send(
                moderator, message, MessageKind.SUMMARY, item.thread.id, thread=item.thread.id, anew=True
            )
    if not items:
        ctx.messenger.reply(incoming, _("Nothing needs you now."))
    elif len(items) > MOST_SHOWN:
        ctx.messenger.reply(incoming, _("{count} more are waiting behind these.").format(count=len(items) - MOST_SHOWN))


def offer_helpers(ctx: EngineContext, press: ButtonPress, number: int, page: int) -> None:
    moderator = permissions.require_moderator(ctx, press.sender)
    _ = ctx.i18n.for_reader(press.sender)
    choices = [
        button(preview(describe(ctx, one.person, _), 40), "assign", number, one.person)
        for one in question_actions.candidates(ctx, permissions.open_thread(ctx.store, number))
    ]
    if not choices:
        raise Refusal(N_("Nobody else is free. /people shows who is paused or busy."))
    rows = paged(choices, page, lambda arrow, other: button(arrow, "reassign", number, other))
    ctx.messenger.send(
        moderator, Message([_("Who else should have #{number}?").format(number=number)], rows, silent=True)
    )


def describe(ctx: ReadContext, helper: int, _: Callable[[str], str]) -> str:
    member = ctx.store.members.of_person(helper)
    directory = ctx.departments
    fields = [_(directory.label(id)) for id in sorted(directory.of_doctor(member))] if member else []
    field = ", ".join(fields) if ctx.roles.role_of(helper) == "doctor" else _("peer helper")
    return f"{ctx.store.people[helper].name} · {field}"


def assign(ctx: EngineContext, press: ButtonPress, number: int, helper: int) -> str:
    return question_actions.assign(ctx, permissions.require_moderator(ctx, press.sender), number, helper)


def mark_false(ctx: WriteContext, press: ButtonPress, id: int, revision: int) -> str:
    return verdicts.mark_false(ctx, permissions.require_moderator(ctx, press.sender), id, revision)


def prompt_for_message(ctx: WriteContext, press: ButtonPress, number: int) -> None:
    moderator = permissions.require_moderator(ctx, press.sender)
    _ = ctx.i18n.for_reader(press.sender)
    thread = permissions.existing(ctx.store.threads.get(number))
    words = _("Reply to this with your message to the person who asked #{number}.").format(number=number)
    where = "" if thread.private else _("It will be public in their group.")
    ctx.messenger.send(moderator, Message([words, where], asks_for_reply=True), MessageKind.TO_ASKER, thread=number)


def write_to_asker(ctx: WriteContext, incoming: IncomingMessage, thread: Thread) -> None:
    outcome = question_actions.message_asker(
        ctx, permissions.require_moderator(ctx, incoming.sender), thread.id, incoming.text
    )
    ctx.messenger.reply(incoming, ctx.i18n.for_reader(incoming.sender)(outcome))


def write_back(ctx: EngineContext, incoming: IncomingMessage, thread: Thread, moderator: int) -> None:
    if thread.state != "withdrawn" and screening.screen(ctx, incoming).urgent:
        # The doctors who are now called on need these words too.
        follow_ups.follow_up(ctx, incoming, thread, screen_and_alarm(ctx, incoming, thread))
    elif thread.state == "withdrawn":
        screening.screen_and_alarm(ctx, incoming)
    moderators = ctx.roles.moderators()
    for reader in [moderator] if moderator in moderators else moderators:
        _ = ctx.i18n.for_reader(reader)
        lines = [bold(_("The person who asked #{number} wrote back:").format(number=thread.id)), quote(incoming.text)]
        ctx.messenger.send(reader, Message(lines), MessageKind.TO_ASKER, thread=thread.id)


def report(ctx: WriteContext, press: ButtonPress, id: int) -> str:
    """Reports an answer to the moderators. Anyone who can see it may."""
    reply = permissions.visible_reply(ctx.store, id)
    thread = ctx.store.threads[reply.thread]
    if press.chat != thread.chat:
        raise Refusal(permissions.OUT_OF_DATE)
    if reply.report == "settled":
        return N_("Thank you. A moderator has already looked at this answer.")
    if reply.report is None:
        ctx.store.replies.update(reply, report="open")
        send_summary(ctx, thread)
    return N_("Thank you. The moderators will look at it.")
