"""A question as a helper sees it. It never names the asker."""

from bot.core.context import ReadContext
from bot.core.outgoing import Button, Line, Message, bold, button, italic, of_approver, of_person, of_question, quote
from bot.core.pickers import short_key
from bot.core.translation import N_, Translate
from bot.matching.languages import language_name
from bot.questions.messages.answer import attribution
from bot.questions.messages.card import CLOSED, has_private_details, heading
from bot.questions.messages.question_text import for_helpers, question_for_helpers
from engines.helpers.seniority import Part
from engines.ranking import Reason
from storage.store import Store
from storage.tables.replies import FollowUp, Reply
from storage.tables.threads import Ping, Thread

REASONS = {
    "department": N_("Why you: you cover {department}."),
    "likely": N_("Why you: I was not sure of the department, and yours was among the likeliest."),
    "nearby": N_("Why you: no other doctor in {department} is free, and your field is among the closest."),
    "urgent": N_("Why you: it may be urgent, and you are free."),
    "woken": N_("Why you: it may be urgent, and you agreed to be woken."),
    "experience": N_("Why you: you are further along than the person asking."),
    "assigned": N_("Why you: a moderator chose you."),
    "chosen": N_("You took this from the queue."),
}
MERITS: dict[Reason | Part, str] = {
    "illness": N_("You have lived with your condition for longer."),
    "stages": N_("You have been through more of its stages."),
    "threads": N_("You have taken part in more conversations here."),
    "tenure": N_("You have been in this community for longer."),
    "profile": N_("The question is close to your profile."),
    "similar-cases": N_("You have answered similar questions."),
    "active": N_("You have been helping lately."),
    "quick": N_("You tend to answer quickly."),
    "thorough": N_("Your answers tend to be full ones."),
    "helped-before": N_("You have helped this person before."),
    "turn": N_("You have had few questions so far."),
}
MERITS_SHOWN = 2


def ping_message(ctx: ReadContext, ping: Ping, thread: Thread) -> Message:
    _ = ctx.i18n.for_reader(ping.helper)
    if not is_readable(ctx, ping, thread):
        return taken_back(thread, _("You passed.") if ping.state == "passed" else None, _)
    lines: list[Line | str] = [
        bold(_("🚨 May be urgent") if thread.urgent else ""),
        bold(heading(ctx, thread, _)),
        quote(question_for_helpers(ctx.store, thread), of_question(thread)),
        *_earlier_messages(ctx.store, ping, thread, _),
        _why(ctx, ping, thread, _),
        _language_note(ctx, ping, thread, _) if ping.language_differs else "",
        italic(where_a_reply_goes(ctx, thread, ping.helper, _)),
        italic(_("Share what helped you; leave treatment to the doctors.") if ping.role == "peer" else ""),
    ]
    if ping.role == "doctor" and (accepted := unchecked_answer(ctx.store, thread)):
        lines += [
            _("The asker has accepted this from {who}. If it is wrong, please correct it:").format(
                who=attribution(accepted, _)
            ),
            quote(accepted.content, of_person(accepted.sender)),
        ]
        return Message(lines, [[button(_("Correct it"), "answer", ping.id)]])
    if thread.state != "open":
        return Message([*lines, _(CLOSED[thread.state])])
    entry_lines, entry_buttons = _closest_entry(ctx.store, ping, thread, _)
    return Message([*lines, *entry_lines, _state(ctx.store, ping, _)], [entry_buttons, *_buttons(ping, thread, _)])


def unchecked_answer(store: Store, thread: Thread) -> Reply | None:
    """Returns the accepted answer, if it is not a clinician's and no clinician has written since."""
    if thread.state != "accepted":
        return None
    accepted = {answer.id for answer in store.history[thread.question].answers if answer.accepted}
    answers = store.replies.answers_in(thread.id)
    reply = next((one for one in answers if one.answer in accepted and one.role != "doctor"), None)
    return None if reply is None or any(one.corrects for one in answers) else reply


def _closest_entry(store: Store, ping: Ping, thread: Thread, _: Translate) -> tuple[list[Line | str], list[Button]]:
    is_wanted = ping.role == "doctor" and ping.state == "open" and not thread.urgent
    if (entry := store.library.get_offered(thread.closest_entry) if is_wanted else None) is None:
        return [], []
    if entry.id == thread.entry:
        words = _("📚 They have been shown the library's answer to “{question}”:")
    else:
        words = _("📚 The library's closest answer is to “{question}”:")
    key = short_key(entry.text)
    buttons = [button(_("Send that"), "entry-send", ping.id, key), button(_("Adapt it"), "entry-adapt", ping.id, key)]
    return [words.format(question=entry.question), quote(entry.content, of_approver(entry))], buttons


def is_readable(ctx: ReadContext, ping: Ping, thread: Thread) -> bool:
    is_theirs = ping.state not in ("passed", "cancelled", "undelivered") and ctx.roles.role_of(ping.helper) == ping.role
    return is_theirs and ctx.roles.may_help(ping.helper, thread)


def is_shown_in_ping(follow_up: FollowUp, ping: Ping) -> bool:
    return follow_up.audience == "helpers" or (follow_up.audience, ping.role) == ("doctors", "doctor")


def _why(ctx: ReadContext, ping: Ping, thread: Thread, _: Translate) -> str:
    words = REASONS[ping.reason]
    if ping.reason in ("urgent", "woken") and not thread.urgent:
        words = N_("Why you: it seemed urgent when you were asked.")
    elif ping.reason in ("department", "likely", "nearby") and ping.department != thread.department:
        doctor = ctx.store.members.of_person(ping.helper)
        covers = doctor and thread.department in ctx.departments.of_doctor(doctor)
        words = REASONS["department"] if covers else N_("Why you: you had it before it moved to {department}.")
    reason = _(words).format(department=_(ctx.departments.label(thread.department)))
    return " ".join([reason, *(_(MERITS[merit]) for merit in ping.merits[:MERITS_SHOWN])])


def _language_note(ctx: ReadContext, ping: Ping, thread: Thread, _: Translate) -> str:
    words = _("🌐 Its language is {language}, and nobody who reads that was free. Please pass if you cannot help.")
    return words.format(language=language_name(thread.language, ctx.i18n.locale_of(ping.helper)))


def _state(store: Store, ping: Ping, _: Translate) -> str:
    """Returns the line that says where the helper stands, worked out from the replies that the asker has."""
    replies = store.replies.visible_in(ping.thread)
    if any(one.counts and one.sender == ping.helper for one in replies):
        return _("✓ You answered.")
    others = [one for one in replies if one.sender != ping.helper and one.role in ("doctor", ping.role)]
    if ping.state == "open":
        is_in_hand = any(one.kind == "ask_back" and one.role == "doctor" for one in others)
        return _("A clinician has asked them for more details. You can still answer.") if is_in_hand else ""
    if any(one.counts for one in others):
        return _("✓ A colleague has answered. You can still add to it.")
    return _("Nobody is waiting on you for this any more. You can still answer.")


def taken_back(thread: Thread, why: str | None, _: Translate) -> Message:
    why = why or _(CLOSED[thread.state] if thread.state == "withdrawn" else N_("Somebody else has it now."))
    return Message([bold(_("Question #{number}").format(number=thread.id)), why])


def _earlier_messages(store: Store, ping: Ping, thread: Thread, _: Translate) -> list[Line | str]:
    lines: list[Line | str] = []
    for reply in store.replies.visible_in(thread.id) if ping.role == "doctor" else ():
        if (
            reply.role == "doctor"
            and reply.kind != "ack"
            and reply.sent_at <= ping.sent_at
            and reply.sender != ping.helper
        ):
            words = _("Earlier answer from {who}:") if reply.counts else _("Earlier question from {who}:")
            lines += [words.format(who=attribution(reply, _)), quote(reply.content, of_person(reply.sender))]
    for follow_up in store.follow_ups.of_thread(thread.id):
        if follow_up.text and is_shown_in_ping(follow_up, ping):
            is_private_detail = follow_up.chat > 0 > thread.chat
            lines += [
                _("They added, in private:") if is_private_detail else _("They added:"),
                quote(for_helpers(follow_up.content, follow_up.chat > 0), of_question(thread)),
            ]
    return lines


def where_a_reply_goes(ctx: ReadContext, thread: Thread, helper: int, _: Translate) -> str:
    if replies_in_private(ctx, thread, helper):
        return _("Your reply goes to them in private.")
    group = ctx.store.groups.get(thread.chat)
    return _("Your reply will be public in {group}.").format(group=group.title if group else _("their group"))


def replies_in_private(ctx: ReadContext, thread: Thread, helper: int) -> bool:
    """Returns whether this helper's reply goes to the asker alone. A doctor's does once they may know a secret."""
    return thread.private or (ctx.roles.role_of(helper) == "doctor" and has_private_details(ctx.store, thread))


def _buttons(ping: Ping, thread: Thread, _: Translate) -> list[list[Button]]:
    passing = [button(_("Pass"), "pass", ping.id)] if ping.state == "open" else []
    is_doctor = ping.role == "doctor"
    moving = button(_("Re-route"), "reroute", thread.id) if is_doctor else button(_("Needs a doctor"), "refer", ping.id)
    raising = [] if thread.urgent else [button(_("Mark urgent"), "urgent", ping.id)]
    return [[button(_("Answer"), "answer", ping.id), *passing], [moving, *raising]]
