"""Reviewing from Telegram, for a moderator with only a phone."""

import re
from collections.abc import Callable

from bot.core import permissions
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.messenger import askers_place
from bot.core.outgoing import Message, button, named_button, of_person, preview
from bot.core.permissions import Refusal, is_on_hold
from bot.core.pickers import paged
from bot.core.translation import N_
from bot.emergencies import doubts, verdicts
from bot.emergencies.messages import alert_message, doubt_message
from bot.library.messages import keepers_message
from bot.matching.live_engines import EngineContext
from bot.members import approving
from bot.moderation import direct_messages, duty, holding, question_actions, restore_check
from bot.moderation.worklist import worklist
from bot.questions.messages.moderator_summary import send_summary
from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread

MOST_SHOWN = 8


def as_button(action: Callable[[EngineContext, int, int], str]) -> Callable[[EngineContext, ButtonPress, int], str]:
    def pressed(ctx: EngineContext, press: ButtonPress, id: int) -> str:
        return action(ctx, permissions.require_moderator(ctx, press.sender), id)

    return pressed


def show_review(ctx: EngineContext, incoming: IncomingMessage) -> None:
    """Sends what needs a moderator, or with a question's number, that question's summary."""
    moderator = permissions.require_moderator(ctx, incoming.sender)
    _ = ctx.i18n.for_reader(incoming.sender)
    if incoming.text:
        send_summary(ctx, _thread_named(ctx.store, incoming.text), [moderator])
        return
    items = worklist(ctx)
    if is_on_hold(ctx.store):
        ctx.messenger.reply(incoming, restore_check.request_message(ctx, _))
    for item in items[:MOST_SHOWN]:
        if item.alert:
            ctx.messenger.send(
                moderator, alert_message(ctx, item.alert, moderator), MessageKind.ALERT, item.alert.id, anew=True
            )
        elif item.doubt:
            message = doubt_message(ctx, item.doubt, doubts.thread_of(ctx.store, item.doubt), _)
            ctx.messenger.send(moderator, message, MessageKind.DOUBT, item.doubt.id, anew=True)
        elif item.need == "held" and item.reply:
            holding.send_for_review(ctx, item.reply, moderator)
        elif item.application:
            message = approving.summary(ctx, item.application, _)
            ctx.messenger.send(moderator, message, MessageKind.APPLICATION, item.application.id, anew=True)
        elif item.entry:
            ctx.messenger.send(
                moderator, keepers_message(ctx, item.entry, moderator), MessageKind.ENTRY, item.entry.id, anew=True
            )
        elif item.thread:
            send_summary(ctx, item.thread, [moderator])
    behind = _("Waiting behind these: {count}.").format(count=len(items) - MOST_SHOWN) if items[MOST_SHOWN:] else ""
    lines = [behind if items or is_on_hold(ctx.store) else _("Nothing needs you now."), *duty.gap_lines(ctx, moderator)]
    ctx.messenger.reply(incoming, Message(lines, silent=bool(items)))


def _thread_named(store: Store, text: str) -> Thread:
    number = re.fullmatch(r"[#＃]?\s*(\d{1,12})", text)
    if number and (thread := store.threads.get(int(number[1]))):
        return thread
    raise Refusal(N_("I have no such question. Send /review alone, or with a number, like /review 12."))


def offer_helpers(ctx: EngineContext, press: ButtonPress, number: int, page: int) -> None:
    moderator = permissions.require_moderator(ctx, press.sender)
    _ = ctx.i18n.for_reader(press.sender)
    choices = [
        named_button(preview(describe(ctx, one.person, _), 40), of_person(one.person), "assign", number, one.person)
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
    thread = permissions.existing(ctx.store.threads.get(number))
    _ = ctx.i18n.for_reader(press.sender)
    words = _("Reply to this with your message to the person who asked #{number}.").format(number=number)
    where = _("It will be public in their group.") if direct_messages.is_public(ctx.store, thread) else ""
    ctx.messenger.send(
        moderator, Message([words, where], asks_for_reply=True), MessageKind.MESSAGE_PROMPT, thread=number
    )


def report(ctx: WriteContext, press: ButtonPress, id: int) -> str:
    """Reports an answer to the moderators. Anyone who can see it may."""
    reply = permissions.visible_reply(ctx.store, id)
    thread = ctx.store.threads[reply.thread]
    if press.chat != askers_place(thread, reply.private).chat:
        raise Refusal(permissions.OUT_OF_DATE)
    if reply.report == "settled":
        return N_("Thank you. A moderator has already looked at this answer.")
    if reply.report is None:
        ctx.store.replies.update(reply, report="open")
        send_summary(ctx, thread, ctx.roles.moderators())
    return N_("Thank you. The moderators will look at it.")
