"""The one card under a question."""

import math
import statistics

from bot.core.context import ReadContext
from bot.core.outgoing import Button, Line, Message, bold, button, italic, naming, of_question, preview, quote
from bot.core.permissions import is_on_hold
from bot.core.pickers import short_key
from bot.core.translation import N_, Translate
from bot.questions.messages.question_text import correcting_button, first_message, masking_notice, question_content
from storage.store import Store
from storage.tables.outbox import Priority
from storage.tables.replies import FollowUp, Fragment, Reply
from storage.tables.threads import Thread

CLOSED = {
    "accepted": N_("✅ Solved: an answer was accepted."),
    "closed": N_("Closed by the asker."),
    "withdrawn": N_("Withdrawn by the asker."),
    "moderated": N_("Closed by a moderator."),
    "idle": N_("Closed after a long silence."),
    "library": N_("✅ Solved: the library's answer was enough."),
    "settled": N_("✅ A moderator has replied."),
}
WAITING = {
    "nobody-free": N_("⏳ No doctor is free right now. The moderators know, and it goes to the next free doctor."),
    "unanswered": N_("⏳ No doctor has answered yet. The moderators know, and it stays in the doctors' queue."),
}
OTHER_LANGUAGE = N_("🌐 Too few helpers who read your language were free, so I have asked somebody who may not.")
WAITS_NEEDED_FOR_AN_ESTIMATE = 5
MOST_ADDITIONS_SHOWN = 3


def heading(ctx: ReadContext, thread: Thread, _: Translate) -> str:
    department = N_("For the moderators") if thread.office else ctx.departments.label(thread.department)
    return _("Question #{number} · {department}").format(number=thread.id, department=_(department))


def card(ctx: ReadContext, thread: Thread) -> Message:
    _ = ctx.i18n.for_reader(thread.asker)
    title = bold(title_for_asker(ctx, thread, _))
    to_doctors = [button(_("Send it to doctors"), "doctors", thread.id)] if thread.office and not thread.advert else []
    if thread.state != "open":
        return Message([title, status(ctx.store, thread, _)], [to_doctors if thread.state == "settled" else []])
    added, take_out = _additions(ctx.store, thread, _)
    masked = italic("" if thread.office else masking_notice(question_content(ctx.store, thread), thread.private, _))
    spoken = first_message(ctx.store, thread).spoken_part()
    added = [quote(spoken, of_question(thread)), *added] if spoken.text else added
    correcting = [correcting_button(thread.message, _)] if spoken.text and thread.message else []
    language = _(OTHER_LANGUAGE) if _may_be_misread(ctx.store, thread) else ""
    if thread.urgent:
        # Short, so that it does not push the advice off a phone's screen.
        lines = [bold(_call_now(ctx, thread)), title, status(ctx.store, thread, _), language, *added, masked]
        return Message(lines, [correcting, take_out, *_buttons(ctx, thread, _)])
    is_routed = not thread.office
    lines = [
        title,
        status(ctx.store, thread, _),
        _expectation(ctx.store, _) if thread.needs_doctor and thread.wave and not thread.waiting else "",
        language,
        _("I am not sure of the department. Which fits best?") if thread.suggestions and is_routed else "",
        *added,
        italic(
            _("Private: helpers do not see your name. Write here to add details.")
            if thread.private and is_routed
            else ""
        ),
        masked,
    ]
    return Message(lines, [correcting, take_out, to_doctors, *_buttons(ctx, thread, _)])


def title_for_asker(ctx: ReadContext, thread: Thread, _: Translate) -> str:
    """Returns the heading. In an emergency it names no department, which is then of no use to the asker."""
    return _("Question #{number}").format(number=thread.id) if thread.urgent else heading(ctx, thread, _)


def _may_be_misread(store: Store, thread: Thread) -> bool:
    return any(ping.language_differs for ping in store.pings.open_in(thread.id))


def _call_now(ctx: ReadContext, thread: Thread) -> str:
    _ = ctx.i18n.for_writer(ctx.store.history[thread.question].text, thread.asker)
    alerts = [alert for alert in ctx.store.alerts.of_thread(thread.id) if not alert.false_alarm]
    if ctx.policy.crisis_number and alerts and all("emergency" not in alert.dangers for alert in alerts):
        words = _("💛 Call {crisis} or {emergency} now. Do not wait for answers here.")
    else:
        words = _("🚨 Call {emergency} now. Do not wait for answers here.")
    return words.format(crisis=ctx.policy.crisis_number, emergency=ctx.i18n.emergency_number(_))


def _additions(store: Store, thread: Thread, _: Translate) -> tuple[list[Line | str], list[Button]]:
    """Returns the newest things that were added here and have no receipt of their own, with a button for each."""
    added: list[Fragment | FollowUp] = [*store.fragments.of_thread(thread.id)]
    if thread.chat < 0:
        added += [one for one in store.follow_ups.of_thread(thread.id) if one.chat == thread.chat]
    added.sort(key=lambda one: one.message)
    shown = list(enumerate(added, 1))[-1 if thread.urgent else -MOST_ADDITIONS_SHOWN :]
    lines: list[Line | str] = [
        naming(
            _("Added ({place}): {text}").format(place=place, text=preview(one.text, 60) or "📎"), of_question(thread)
        )
        for place, one in shown
    ]
    buttons = [button(_("Take out {place}").format(place=place), "out", thread.id, one.message) for place, one in shown]
    return lines, buttons


def status(store: Store, thread: Thread, _: Translate) -> str:
    """Returns how the question stands, for its asker. It is worked out from the state alone."""
    if thread.state != "open":
        return _(CLOSED[thread.state])
    if thread.office:
        return _("This does not look like a health question, so it is with the moderators.")
    if not thread.needs_doctor:
        return _("💬 A doctor has answered. Accept the answer that helped, or reply to it to ask more.")
    if thread.awaits_verdict_on_entry:
        return _("📚 The library has an answer, below. If you tap nothing there, I will ask doctors in a few minutes.")
    if is_on_hold(store):
        return _("⏳ The bot has just been restored, and a moderator has to check it before doctors are asked.")
    question_back = unanswered_question_back(store, thread)
    if question_back and question_back.role == "doctor" and not question_back.private:
        return _("💬 A clinician has asked you something, and is waiting for your reply.")
    if store.replies.has_doctors_answer(thread.id):
        if thread.waiting:
            return _("💬 A doctor has answered. I have found no other yet, and the moderators know.")
        return _("💬 A doctor has answered, and I am looking for another.")
    if thread.waiting:
        return _(WAITING[thread.waiting])
    asked = {ping.helper: ping.role for ping in store.pings.of_thread(thread.id) if ping.state != "undelivered"}
    roles = list(asked.values())
    words = _("Doctors asked: {doctors}. Fellow patients asked: {peers}.") if "peer" in roles else None
    return (words or _("Doctors asked: {doctors}.")).format(doctors=roles.count("doctor"), peers=roles.count("peer"))


def unanswered_question_back(store: Store, thread: Thread) -> Reply | None:
    """Returns a helper's question to the asker, if it is that helper's last word and has had no reply."""
    last_words = {reply.sender: reply for reply in store.replies.visible_in(thread.id) if reply.kind != "ack"}
    waiting = [one for one in last_words.values() if one.kind == "ask_back" and one.answered_back_at is None]
    return max(waiting, key=lambda reply: reply.id, default=None)


def _expectation(store: Store, _: Translate) -> str:
    waits = store.threads.recent_waits()
    if len(waits) < WAITS_NEEDED_FOR_AN_ESTIMATE:
        return _("Helpers are volunteers, so a reply can take a few hours.")
    minutes = statistics.quantiles(waits, n=4)[-1] / 60
    if minutes <= 90:
        return _("Lately, most answers came within {count} minutes.").format(count=max(5, 5 * math.ceil(minutes / 5)))
    return _("Lately, most answers came within {count} hours.").format(count=math.ceil(minutes / 60))


def _buttons(ctx: ReadContext, thread: Thread, _: Translate) -> list[list[Button]]:
    withdrawing = button(_("Withdraw"), "withdraw", thread.id)
    rows = [_other_place(ctx.store, thread, _)]
    if ctx.store.replies.answers_in(thread.id):
        again = [] if thread.needs_doctor else [button(_("Ask another doctor"), "again", thread.id)]
        rows.append([*again, button(_("Close"), "close", thread.id)])
    if thread.urgent or thread.office:
        return [*rows, [withdrawing]]
    choices = [[button(_(ctx.departments.label(id)), "route", thread.id, short_key(id))] for id in thread.suggestions]
    sharing = [] if thread.peers_welcome else [button(_("Also ask fellow patients"), "peers", thread.id)]
    return [*choices, sharing, *rows, [button(_("Change department"), "reroute", thread.id), withdrawing]]


def _other_place(store: Store, thread: Thread, _: Translate) -> list[Button]:
    """Returns the button that moves a new private question to where it was most likely meant instead."""
    if not (thread.private and thread.message) or store.replies.of_thread(thread.id):
        return []
    for ping in store.pings.open_for(thread.asker)[-1:]:
        if ping.sent_at <= thread.opened_at:
            return [
                button(_("It was my answer to #{number}").format(number=ping.thread), "move", "answer", ping.thread)
            ]
    earlier = [one for one in store.threads.open_for(thread.asker) if one.id < thread.id and not one.office]
    if earlier and not thread.urgent:
        return [button(_("Add it to #{number} instead").format(number=earlier[0].id), "move", "add", earlier[0].id)]
    return []


def has_private_details(store: Store, thread: Thread) -> bool:
    """Returns whether the asker of a group's question has told its doctors something in private."""
    if thread.chat > 0:
        return False
    # One that has been taken out may have been read all the same.
    return store.history.is_private(thread.question)


def priority_of(thread: Thread) -> Priority:
    return Priority.EMERGENCY if thread.urgent else Priority.ROUTINE
