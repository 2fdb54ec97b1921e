"""A moderator sets the hours in which alerts go to them first."""

from bot.core import permissions
from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies import rota

EXAMPLE = N_("Set them like /duty Mon-Fri 09:00-17:00; Sat 10:00-14:00. Or send /duty always or /duty off.")


def set_duty(ctx: WriteContext, incoming: IncomingMessage) -> None:
    moderator = permissions.require_moderator(ctx, incoming.sender)
    _ = ctx.i18n.for_reader(moderator)
    if incoming.text:
        try:
            set_hours(ctx, moderator, incoming.text)
        except Refusal:
            ctx.messenger.reply(incoming, f"{_('I could not use that.')} {_(EXAMPLE)}")
            return
    hours = rota.describe_shifts(ctx.store.people[moderator].duty, ctx.i18n.locale_of(moderator)) or _("none")
    lines = [_("Your hours on duty: {hours}.").format(hours=hours), _(EXAMPLE), *gap_lines(ctx, moderator)]
    ctx.messenger.reply(incoming, Message(lines))


def set_hours(ctx: WriteContext, moderator: int, text: str) -> str:
    """Sets a moderator's own shifts. `off`, or nothing, clears them."""
    languages = [tag.partition("-")[0] for tag in ctx.i18n.catalogues.languages]
    try:
        shifts = [] if text.lower() in ("", "off") else rota.parse_shifts(text, languages, ctx.policy.time_zone)
    except ValueError:
        raise Refusal(N_("I could not read those hours. Write them like Mon-Fri 09:00-17:00.")) from None
    ctx.store.people.update(ctx.store.people[moderator], duty=shifts)
    return N_("Your hours are saved.")


def gap_lines(ctx: ReadContext, moderator: int) -> list[str]:
    """Returns the lines that say which hours of the week have nobody on duty."""
    _ = ctx.i18n.for_reader(moderator)
    if gaps := rota.uncovered_hours(ctx, ctx.i18n.locale_of(moderator)):
        words = _("Nobody is on duty at these times ({zone}), so alerts then go to everyone. /duty sets your hours.")
        return [words.format(zone=ctx.policy.time_zone), *gaps]
    return [_("Somebody is on duty at every hour of the week.")]
