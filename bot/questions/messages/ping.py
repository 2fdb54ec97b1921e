"""A question as a helper sees it. It never names the asker."""

from bot.core.context import ReadContext
from bot.core.outgoing import Button, Line, Message, bold, button, italic, quote
from bot.core.translation import N_, Translate
from bot.questions.messages.answer import attribution
from bot.questions.messages.card import CLOSED, heading
from engines.helpers.seniority import Part
from engines.ranking import Reason
from storage.store import Store
from storage.tables.replies import FollowUp
from storage.tables.threads import Ping, Thread

REASONS = {
    "department": N_("Why you: you cover {department}."),
    "nearby": N_("Why you: no other doctor in {department} is free, and your field is among the closest."),
    "urgent": N_("Why you: it may be urgent, and you are free."),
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
STATES = {
    "answered": N_("✓ You answered."),
    "covered": N_("✓ A colleague has answered. You can still add to it."),
    "released": N_("Nobody is waiting on you for this any more. You can still answer."),
}


def ping_message(ctx: ReadContext, ping: Ping, thread: Thread) -> Message:
    _ = ctx.i18n.for_reader(ping.helper)
    if not is_readable(ctx, ping, thread):
        return _taken_back(thread, _("You passed.") if ping.state == "passed" else None, _)
    lines: list[Line | str] = [
        bold(_("🚨 May be urgent") if thread.urgent else ""),
        bold(heading(ctx, thread, _)),
        quote(ctx.store.history[thread.question].full_text),
        *_earlier_messages(ctx.store, ping, thread, _),
        _why(ctx, ping, _),
        italic(_audience(ctx.store, thread, _)),
        italic(_("Share what helped you; leave treatment to the doctors.") if ping.role == "peer" else ""),
    ]
    if thread.state != "open":
        return Message([*lines, _(CLOSED[thread.state])])
    return Message([*lines, _(STATES[ping.state]) if ping.state in STATES else ""], _buttons(ping, thread, _))


def is_readable(ctx: ReadContext, ping: Ping, thread: Thread) -> bool:
    return ping.state not in ("passed", "cancelled", "undelivered") and ctx.roles.may_help(ping.helper, thread)


def is_shown_in_ping(follow_up: FollowUp, ping: Ping) -> bool:
    return follow_up.audience == "helpers" or (follow_up.audience, ping.role) == ("doctors", "doctor")


def follow_up_message(
    ctx: ReadContext, follow_up: FollowUp, thread: Thread, helper: int, silent: bool = False
) -> Message:
    _ = ctx.i18n.for_reader(helper)
    if not ctx.roles.may_help(helper, thread):
        return _taken_back(thread, None, _)
    lines = [
        bold(_("More from the person who asked #{number}").format(number=thread.id)),
        quote(follow_up.text),
        italic(_("Reply to this message to answer.") + " " + _audience(ctx.store, thread, _)),
    ]
    return Message(lines, silent=silent)


def _why(ctx: ReadContext, ping: Ping, _: Translate) -> str:
    reason = _(REASONS[ping.reason]).format(department=_(ctx.departments.label(ping.department)))
    return " ".join([reason, *(_(MERITS[merit]) for merit in ping.merits[:MERITS_SHOWN])])


def _taken_back(thread: Thread, why: str | None, _: Translate) -> Message:
    why = why or _(CLOSED[thread.state] if thread.state == "withdrawn" else N_("It is now with other helpers."))
    return Message([bold(_("Question #{number}").format(number=thread.id)), why])


def _earlier_messages(store: Store, ping: Ping, thread: Thread, _: Translate) -> list[Line | str]:
    lines: list[Line | str] = []
    if ping.role == "doctor":
        texts = {answer.id: answer.text for answer in store.history[thread.question].answers}
        for reply in store.replies.visible_in(thread.id):
            if reply.role == "doctor" and reply.sent_at <= ping.sent_at and reply.sender != ping.helper:
                lines += [_("Earlier answer from {who}:").format(who=attribution(reply, _)), quote(texts[reply.answer])]
    for follow_up in store.follow_ups.of_thread(thread.id):
        if follow_up.text and is_shown_in_ping(follow_up, ping):
            lines += [_("They added:"), quote(follow_up.text)]
    return lines


def _audience(store: Store, thread: Thread, _: Translate) -> str:
    if thread.private:
        return _("Your reply goes to them in private.")
    group = store.groups.get(thread.chat)
    return _("Your reply will be public in {group}.").format(group=group.title if group else _("their group"))


def _buttons(ping: Ping, thread: Thread, _: Translate) -> list[list[Button]]:
    passing = [button(_("Pass"), "pass", ping.id)] if ping.state == "open" else []
    is_doctor = ping.role == "doctor"
    moving = button(_("Re-route"), "reroute", thread.id) if is_doctor else button(_("Needs a doctor"), "refer", ping.id)
    raising = [] if thread.urgent else [button(_("Mark urgent"), "urgent", ping.id)]
    return [[button(_("Answer"), "answer", ping.id), *passing], [moving, *raising]]
