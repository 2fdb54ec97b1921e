"""A possible emergency, or a doubt of one: what the person is told, and what moderators are shown."""

from datetime import timedelta

from bot.core.context import ReadContext
from bot.core.outgoing import Line, Message, bold, button, quote
from bot.core.translation import Translate
from bot.questions.messages.moderator_summary import moderators_buttons, score_lines
from engines.screening.screener import Screening
from storage.tables.alerts import Alert, Doubt
from storage.tables.threads import Thread


def _numbers(ctx: ReadContext, _: Translate) -> dict[str, str]:
    return {"emergency": ctx.i18n.emergency_number(_), "crisis": ctx.policy.crisis_number or _("a crisis line")}


def gentle_line(ctx: ReadContext, crisis: bool, _: Translate) -> str:
    if crisis:
        words = _("💛 If things ever feel like too much, please call {crisis} or {emergency}.")
    else:
        words = _("If this feels serious or gets worse, please call {emergency} without waiting.")
    return words.format(**_numbers(ctx, _))


def advice(ctx: ReadContext, screening: Screening, _: Translate) -> list[Line | str]:
    numbers = _numbers(ctx, _)
    lines: list[Line | str] = []
    if screening.emergency:
        lines += [
            bold(_("🚨 This could be an emergency.")),
            _("Call {emergency} now, or go to the nearest emergency department.").format(**numbers),
        ]
    if screening.crisis:
        lines += [
            bold(_("💛 It sounds as if you, or someone close to you, may be in real distress.")),
            _(
                "You do not have to face this alone. Please call {crisis} or {emergency} now, "
                "and ask someone you trust to stay with you."
            ).format(**numbers),
        ]
    return [*lines, _("Do not wait for answers here.")]


def alert_title(alert: Alert, _: Translate) -> str:
    title = _("🚨 Possible suicide risk") if alert.crisis else _("🚨 Possible emergency")
    return title + _of_question(alert.thread, _)


def _of_question(number: int | None, _: Translate) -> str:
    return " · " + _("Question #{number}").format(number=number) if number else ""


def audience(alert: Alert, _: Translate) -> str:
    return _("A reply to this message will be public in their group.") if alert.chat < 0 else ""


def flagged_for(alert: Alert, _: Translate) -> str:
    return (
        _("Flagged for: {reason}.").format(reason=", ".join(map(_, alert.reason.split(", ")))) if alert.reason else ""
    )


def source(ctx: ReadContext, flagged: Alert | Doubt, _: Translate) -> str:
    if flagged.chat > 0:
        return _("From a private chat.")
    group = ctx.store.groups.get(flagged.chat)
    return _("From {name} in {group}.").format(
        name=flagged.name or _("an anonymous sender"), group=group.title if group else _("a group")
    )


def doubt_title(doubt: Doubt, _: Translate) -> str:
    return _("❔ Might be a suicide risk") if doubt.crisis else _("❔ Might be an emergency")


def doubt_audience(doubt: Doubt, _: Translate) -> str:
    return _("Raising the alarm posts the advice in their group.") if doubt.chat < 0 else ""


def doubt_message(ctx: ReadContext, doubt: Doubt, thread: Thread | None, _: Translate) -> Message:
    hours = (ctx.clock() - doubt.noted_at) // timedelta(hours=1)
    lines: list[Line | str] = [
        bold(doubt_title(doubt, _) + _of_question(thread.id if thread else None, _)),
        source(ctx, doubt, _),
        quote(doubt.text),
        _("Written {hours} h ago.").format(hours=hours) if hours else "",
        doubt_audience(doubt, _),
    ]
    buttons = [button(_("Raise the alarm"), "raise", doubt.id), button(_("Looks fine"), "dismiss", doubt.id)]
    return Message(lines, [buttons], silent=True)


def alert_message(ctx: ReadContext, alert: Alert, moderator: int) -> Message:
    _ = ctx.i18n.for_reader(moderator)
    lines: list[Line | str] = [
        bold(alert_title(alert, _)),
        source(ctx, alert, _),
        quote(alert.text),
        flagged_for(alert, _),
        audience(alert, _),
    ]
    thread = ctx.store.threads.get(alert.thread or 0)
    buttons = []
    if thread and thread.state != "withdrawn":
        lines += score_lines(ctx.store, thread, _)
        buttons = moderators_buttons(ctx.store, thread, _)
    # Last, so that it is far from Take this.
    dismissal = [button(_("False alarm"), "false", alert.id, alert.revision)]
    if not alert.taken_by:
        taking = [button(_("Take this"), "take", alert.id)]
        return Message([*lines, _("They have been told to call for help.")], [taking, *buttons, dismissal])
    taker = ctx.store.people.get(alert.taken_by)
    outcome = _("✓ Marked as a false alarm by {name}.") if alert.false_alarm else _("✓ Taken by {name}.")
    if alert.is_handled_by(moderator):
        buttons = [*buttons, dismissal]
    return Message([*lines, outcome.format(name=taker.name if taker else "?")], buttons)
