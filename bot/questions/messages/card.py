"""The one card under a question."""

import math
import statistics

from bot.core.context import ReadContext
from bot.core.outgoing import Button, Line, Message, bold, button, italic, preview, quote
from bot.core.pickers import short_key
from bot.core.translation import N_, Translate
from storage.store import Store
from storage.tables.threads import Thread

CLOSED = {
    "accepted": N_("✅ Solved: an answer was accepted."),
    "closed": N_("Closed by the asker."),
    "withdrawn": N_("Withdrawn by the asker."),
    "moderated": N_("Closed by a moderator."),
    "idle": N_("Closed after a long silence."),
}
WAITING = {
    "nobody-free": N_("⏳ No doctor is free right now. The moderators know, and it goes to the next free doctor."),
    "unanswered": N_("⏳ No doctor has answered yet. The moderators know, and it stays in the doctors' queue."),
}
WAITS_NEEDED_FOR_AN_ESTIMATE = 5


def heading(ctx: ReadContext, thread: Thread, _: Translate) -> str:
    department = ctx.departments.label(thread.department)
    return _("Question #{number} · {department}").format(number=thread.id, department=_(department))


def card(ctx: ReadContext, thread: Thread) -> Message:
    _ = ctx.i18n.for_reader(thread.asker)
    title = bold(heading(ctx, thread, _))
    if thread.state != "open":
        return Message([title, _(CLOSED[thread.state])])
    lines = [
        title,
        thread.urgent and _("🚨 This may be urgent, so it goes to doctors first. Do not wait for answers here."),
        _progress(ctx.store, thread, _),
        thread.needs_doctor and not thread.urgent and not thread.waiting and _expectation(ctx.store, _),
        bool(thread.suggestions) and _("I am not sure of the department. Which fits best?"),
        thread.private and italic(_("Private: helpers do not see your name. Reply to this card to add details.")),
    ]
    shown = [line for line in lines if line]
    return Message([*shown, *_similar(ctx.store, thread, _)], _buttons(ctx, thread, _))


def _progress(store: Store, thread: Thread, _: Translate) -> str:
    if not thread.needs_doctor:
        return _("💬 A doctor has answered. Accept the answer that helped, or reply to it to ask more.")
    if thread.waiting:
        return _(WAITING[thread.waiting])
    roles = [ping.role for ping in store.pings.of_thread(thread.id) if ping.state in ("open", "answered")]
    words = _("Doctors asked: {doctors}. Fellow patients asked: {peers}.") if "peer" in roles else None
    return (words or _("Doctors asked: {doctors}.")).format(doctors=roles.count("doctor"), peers=roles.count("peer"))


def _similar(store: Store, thread: Thread, _: Translate) -> list[Line | str]:
    if thread.urgent or not thread.needs_doctor:
        return []
    lines: list[Line | str] = []
    for question in filter(None, map(store.history.get, thread.similar)):
        for answer in question.answers:
            if answer.accepted:
                lines.append(quote(f"❓ {preview(question.full_text, 120)}\n✅ {preview(answer.text, 240) or '📎'}"))
    return [_("While you wait, these were solved here before. Your case may differ."), *lines] if lines else []


def _expectation(store: Store, _: Translate) -> str:
    waits = store.threads.recent_waits()
    if len(waits) < WAITS_NEEDED_FOR_AN_ESTIMATE:
        return _("Helpers are volunteers, so a reply can take a few hours.")
    minutes = statistics.quantiles(waits, n=4)[-1] / 60
    if minutes <= 90:
        return _("Lately, most answers came within {count} minutes.").format(count=max(5, 5 * math.ceil(minutes / 5)))
    return _("Lately, most answers came within {count} hours.").format(count=math.ceil(minutes / 60))


def _buttons(ctx: ReadContext, thread: Thread, _: Translate) -> list[list[Button]]:
    label = ctx.departments.label
    rows = [[button(_(label(id)), "route", thread.id, short_key(id))] for id in thread.suggestions]
    if not thread.peers_welcome and not thread.urgent:
        rows.append([button(_("Also ask fellow patients"), "peers", thread.id)])
    if ctx.store.replies.visible_in(thread.id):
        again = [] if thread.needs_doctor else [button(_("Ask another doctor"), "again", thread.id)]
        rows.append([*again, button(_("Close"), "close", thread.id)])
    return [*rows, [button(_("Change department"), "reroute", thread.id), button(_("Withdraw"), "withdraw", thread.id)]]
