"""A possible emergency, or a doubt of one: what the person is told, and what moderators are shown."""

from collections.abc import Sequence
from datetime import timedelta

from bot.core.context import ReadContext
from bot.core.outgoing import Button, Line, Message, bold, button, naming, of_person, of_question, quote
from bot.core.permissions import is_on_hold
from bot.core.translation import Translate
from bot.questions.messages.moderator_summary import answer_lines, moderators_buttons
from bot.questions.messages.question_text import for_helpers, lines_with_contacts
from engines.screening.screener import Screening
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.alerts import Alert, Doubt
from storage.tables.outbox import MessageKind, mention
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
    return _("A reply to this message will be public in their group.") if not alert.in_private else ""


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


def doubt_words(doubt: Doubt) -> RichText:
    """Returns its words as moderators read them. Contact details said in private are masked until it is an alarm."""
    return for_helpers(doubt.content, is_private=doubt.chat > 0)


def doubt_message(ctx: ReadContext, doubt: Doubt, thread: Thread | None, _: Translate) -> Message:
    hours = (ctx.clock() - doubt.noted_at) // timedelta(hours=1)
    lines: list[Line | str] = [
        bold(doubt_title(doubt, _) + _of_question(thread.id if thread else None, _)),
        source(ctx, doubt, _),
        quote(doubt_words(doubt), of_person(doubt.person)),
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
        quote(alert.content, mention("alert", alert.id)),
        "" if alert.text or alert.thread else _("Their words are no longer kept."),
        flagged_for(alert, _),
        audience(alert, _),
        _("⚠️ No doctor is being asked until a moderator confirms the restore. See /review.")
        if is_on_hold(ctx.store)
        else "",
    ]
    thread = ctx.store.threads.get(alert.thread or 0)
    buttons = []
    if thread and thread.state != "withdrawn":
        # Helpers see these masked, so nobody but a moderator could call the number.
        contacts = [line for line in lines_with_contacts(ctx.store, thread) if thread.urgent and line not in alert.text]
        lines += [quote("\n".join(contacts), of_question(thread)), *answer_lines(ctx.store, thread, _)]
        buttons = moderators_buttons(ctx.store, thread, _)
    # Last, so that it is far from Take this.
    dismissal = [button(_("False alarm"), "false", alert.id, alert.revision)]
    if not alert.taken_by:
        taking = [button(_("Take this"), "take", alert.id)]
        return Message([*lines, _advice_status(ctx.store, alert, _)], [taking, *buttons, dismissal])
    if alert.false_alarm:
        buttons = [*buttons, [button(_("Undo: it is an emergency"), "not-false", alert.id)]]
    elif alert.is_handled_by(moderator):
        buttons = [[] if alert.closed else owners_buttons(alert, _), *buttons, dismissal]
    elif not alert.closed:
        buttons = [*buttons, [button(_("Close the emergency"), "over", alert.id)]]
    return Message([*lines, naming(owner_line(ctx.store, alert, _), of_person(alert.taken_by))], buttons)


def owner_line(store: Store, alert: Alert, _: Translate) -> str:
    owner = store.people.get(alert.taken_by or 0)
    if alert.false_alarm:
        words = _("✓ Marked as a false alarm by {name}.")
    else:
        words = _("✓ Closed by {name}.") if alert.closed else _("✓ Taken by {name}.")
    return words.format(name=owner.name if owner else "?")


def owners_buttons(alert: Alert, _: Translate) -> list[Button]:
    return [button(_("Close the emergency"), "over", alert.id), button(_("Hand it back"), "hand-back", alert.id)]


def leave_button(alert: Alert, _: Translate) -> Button:
    return button(_("Leave this conversation"), "leave", alert.id)


def reminder_message(ctx: ReadContext, waiting: Sequence[Alert], moderator: int) -> Message:
    _ = ctx.i18n.for_reader(moderator)
    if len(waiting) == 1:
        (alert,) = waiting
        lines: list[Line | str] = [bold(alert_title(alert, _)), _("Nobody has taken this yet."), audience(alert, _)]
        return Message(lines, [[button(_("Take this"), "take", alert.id)]])
    numbered = list(enumerate(waiting, 1))
    lines = [
        bold(_("Nobody has taken these yet.")),
        *(f"({place}) {alert_title(alert, _)}" for place, alert in numbered),
    ]
    buttons = [[button(_("Take {place}").format(place=place), "take", alert.id)] for place, alert in numbered]
    return Message(lines, buttons)


def _advice_status(store: Store, alert: Alert, _: Translate) -> str:
    posts = [post for message in alert.advised for post in store.outbox.about(MessageKind.ADVICE, message)]
    own = [post for post in posts if post.chat == alert.chat]
    if own and all(post.delivery in ("blocked", "refused") for post in own):
        return _("⚠️ I could not deliver the advice to call for help.")
    return _("They have been told to call for help.")
