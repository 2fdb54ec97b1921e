"""A helper's own settings."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import product

from babel.units import format_unit

from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message
from bot.core.permissions import Refusal
from bot.core.pickers import yes_or_no
from bot.core.quiet_hours import parse_quiet_hours
from bot.core.translation import N_, Translate
from bot.matching.languages import language_name, parse_languages
from bot.questions import waves
from engines.text.language import COMMON
from storage.tables.accounts import Account

UNTIL_RESUMED = datetime(9999, 1, 1, tzinfo=UTC)
HIGHEST_CAP = 20
HOURS_EXAMPLE = N_("Write your quiet hours with a time zone, like 22:00-07:00 Europe/London or 23-6 UTC+8.")


def pause(ctx: WriteContext, incoming: IncomingMessage) -> None:
    helper = _helper(ctx, incoming)
    _ = ctx.i18n.for_reader(incoming.sender)
    pause_until(ctx, helper, ctx.clock() + _parse_length(incoming.text) if incoming.text else UNTIL_RESUMED)
    words = _("Paused for {span}.").format(span=incoming.text) if incoming.text else _("Paused.")
    ctx.messenger.reply(incoming, words + " " + _("Your open questions go to others. Send /resume when you are back."))


def _parse_length(text: str) -> timedelta:
    span = re.fullmatch(r"([1-9]\d{0,2})\s*(\w+)\.?", text.lower())
    if not span or span[2] not in _units():
        raise Refusal(N_("Send /pause alone, or with a length such as /pause 8h or /pause 3d."))
    return int(span[1]) * _units()[span[2]]


@cache
def _units() -> dict[str, timedelta]:
    """Returns each spelling of an hour, a day and a week, in the languages that the bot speaks."""
    units = {}
    # Russian has a plural for each of these counts.
    for unit, count, locale in product(("hour", "day", "week"), (1, 2, 5), (*COMMON, "zh_Hant")):
        for length in ("narrow", "short", "long"):
            spelling = format_unit(count, f"duration-{unit}", length, locale=locale)
            units[re.sub(r"[\d\W]", "", spelling)] = timedelta(**{f"{unit}s": 1})
    return units


def resume(ctx: WriteContext, incoming: IncomingMessage) -> None:
    if (helper := _helper(ctx, incoming)).suspended:
        raise Refusal(N_("A moderator has to end this pause, and has been asked to."))
    pause_until(ctx, helper, None)
    ctx.messenger.reply(
        incoming, ctx.i18n.translate(N_("Welcome back. You will get questions again."), incoming.sender)
    )


def pause_until(ctx: WriteContext, helper: Account, until: datetime | None) -> None:
    ctx.store.people.update(helper, paused_until=UNTIL_RESUMED if helper.suspended else until)
    ctx.changes.dispatch_due = True
    for ping in ctx.store.pings.open_for(helper.id) if until else ():
        waves.replace_ping(ctx, ping, "paused")


def set_cap(ctx: WriteContext, incoming: IncomingMessage) -> None:
    helper = _helper(ctx, incoming)
    _ = ctx.i18n.for_reader(incoming.sender)
    if incoming.text:
        if incoming.text not in map(str, range(1, HIGHEST_CAP + 1)):
            raise Refusal(N_("Send a number from 1 to 20, like /cap 3."))
        ctx.store.people.update(helper, cap=int(incoming.text))
        ctx.changes.dispatch_due = True
    words = _("Open questions that you hold at most: {count}. Change it like /cap 3.")
    ctx.messenger.reply(incoming, words.format(count=helper.cap or ctx.policy.open_ping_cap))


def toggle_digest(ctx: WriteContext, incoming: IncomingMessage) -> None:
    helper = _helper(ctx, incoming)
    _ = ctx.i18n.for_reader(incoming.sender)
    ctx.store.people.update(helper, digest_only=not helper.digest_only)
    ctx.changes.dispatch_due = True
    once = _("Instead of pings, you will get one list a day of what is waiting. Send /digest again to go back.")
    ctx.messenger.reply(incoming, once if helper.digest_only else _("You will be pinged as questions come."))


def set_languages(ctx: WriteContext, incoming: IncomingMessage) -> None:
    member = ctx.store.members.enrol(_helper(ctx, incoming).id, ctx.clock())
    _ = ctx.i18n.for_reader(incoming.sender)
    tags = parse_languages(incoming.text) if incoming.text else list(member.languages)
    ctx.store.members.amend(member, languages=tags)
    names = ", ".join(language_name(tag, ctx.i18n.locale_of(incoming.sender)) for tag in tags)
    words = _("You get questions in these languages first: {languages}. Change them like /reads English, Chinese.")
    ctx.messenger.reply(incoming, words.format(languages=names or _("As in Telegram")))


def set_hours(ctx: WriteContext, incoming: IncomingMessage) -> None:
    helper = _helper(ctx, incoming)
    _ = ctx.i18n.for_reader(incoming.sender)
    if incoming.text:
        try:
            hours = None if incoming.text.lower() == "off" else parse_quiet_hours(incoming.text)
        except ValueError:
            raise Refusal(HOURS_EXAMPLE) from None
        ctx.store.people.update(helper, quiet_hours=hours)
        ctx.changes.dispatch_due = True
    words = _("Your quiet hours: {hours}. Change them like /hours 22:00-07:00 Europe/London, or /hours off.")
    is_doctor = ctx.roles.role_of(helper.id) == "doctor"
    lines = [words.format(hours=helper.quiet_hours or _("none")), _waking(helper, _) if is_doctor else ""]
    ctx.messenger.reply(incoming, Message(lines))


def toggle_waking(ctx: WriteContext, incoming: IncomingMessage) -> None:
    helper = _helper(ctx, incoming)
    if ctx.roles.role_of(helper.id) != "doctor":
        raise Refusal(N_("Only clinicians are sent emergencies."))
    try:
        wakes = yes_or_no(incoming.text) if incoming.text else not helper.wakes_for_emergencies
    except ValueError:
        raise Refusal(N_("Add on or off to that command.")) from None
    ctx.store.people.update(helper, wakes_for_emergencies=wakes)
    ctx.changes.dispatch_due = True
    ctx.messenger.reply(incoming, _waking(helper, ctx.i18n.for_reader(incoming.sender)))


def _waking(helper: Account, _: Translate) -> str:
    if helper.wakes_for_emergencies:
        return _("I will wake you for an emergency when too few clinicians are awake. /wake off ends that.")
    return _("I will not wake you for an emergency. Send /wake on if I may.")


def toggle_name(ctx: WriteContext, incoming: IncomingMessage) -> None:
    helper = _helper(ctx, incoming)
    _ = ctx.i18n.for_reader(incoming.sender)
    ctx.store.people.update(helper, named=not helper.named)
    state = _("Your next answers will carry your name.") if helper.named else _("Your next answers will be unnamed.")
    ctx.messenger.reply(incoming, state + " " + _("Send /name again to change that."))


def _helper(ctx: ReadContext, incoming: IncomingMessage) -> Account:
    if not ctx.roles.role_of(incoming.chat):
        raise Refusal(N_("That is for approved helpers. Send /apply to become one."))
    return ctx.store.people[incoming.chat]
