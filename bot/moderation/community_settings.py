"""What moderators set for the whole community."""

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message, bold, button, preview
from bot.core.permissions import Refusal
from bot.core.translation import Translate
from bot.matching.live_engines import EngineContext
from bot.moderation.department_list import replace_departments
from bot.moderation.settings_form import PREFERENCES, Preference
from storage.tables.outbox import MessageKind


def show(ctx: WriteContext, incoming: IncomingMessage) -> None:
    permissions.require_moderator(ctx, incoming.sender)
    _ = ctx.i18n.for_reader(incoming.sender)
    lines = [f"{_(one.title)}: {_value(ctx, one, _)}" for one in PREFERENCES]
    rows = [[button(_(one.title), "set", place)] for place, one in enumerate(PREFERENCES)]
    ctx.messenger.reply(incoming, Message([bold(_("Settings")), *lines], rows))


def pressed(ctx: WriteContext, press: ButtonPress, place: int) -> None:
    if place >= len(PREFERENCES):
        raise Refusal(permissions.OUT_OF_DATE)
    _prompt(ctx, permissions.require_moderator(ctx, press.sender), place)


def ask_for_numbers(ctx: WriteContext, moderator: int) -> None:
    for place, preference in enumerate(PREFERENCES[:2]):
        if not getattr(ctx.policy, preference.name):
            _prompt(ctx, moderator, place)
            return


def take_reply(ctx: EngineContext, incoming: IncomingMessage, place: int) -> None:
    moderator = permissions.require_moderator(ctx, incoming.sender)
    preference = PREFERENCES[place]
    _ = ctx.i18n.for_reader(moderator)
    try:
        value = preference.read(incoming.text)
        moved = replace_departments(ctx, value) if preference.name == "departments" else {}
    except ValueError:
        _prompt(ctx, moderator, place, _("I could not use that."))
        return
    if preference.name != "departments":
        ctx.store.preferences.set(preference.name, value)
        ctx.settings.reload()
    log_action(ctx, moderator, "set", detail=preference.name)
    lines = [f"✓ {_(preference.title)}: {_value(ctx, preference, _)}"]
    if preference.name == "departments" and (others := ctx.engines.models.starter_router.not_medical):
        words = _("I will send no medical question to: {departments}. If one is medical, say so in its sentence.")
        lines += [words.format(departments=", ".join(map(ctx.departments.label, others)))]
    if moved:
        lines += [_("I have moved the doctors of these departments. /people changes anyone's departments.")]
        lines += [f"{_(old)} → {_(new)}" for old, new in moved.items()]
    ctx.messenger.reply(incoming, Message(lines))
    if preference.name == "emergency_number" and value:
        ask_for_numbers(ctx, moderator)


def _prompt(ctx: WriteContext, moderator: int, place: int, complaint: str = "") -> None:
    words = ctx.i18n.for_reader(moderator)(PREFERENCES[place].prompt)
    ctx.messenger.send(
        moderator, Message([complaint, words], asks_for_reply=True), MessageKind.SETTING_PROMPT, place, anew=True
    )


def _value(ctx: ReadContext, preference: Preference, _: Translate) -> str:
    if preference.name == "departments":
        return ", ".join(_(one.label) for one in ctx.store.departments.all()) or _("the built-in list")
    match value := getattr(ctx.policy, preference.name):
        case bool():
            return _("yes") if value else _("no")
        case list() | tuple():
            return preview(", ".join(map(_, value))) or _("none")
    return preview(str(value)) or _("none")
