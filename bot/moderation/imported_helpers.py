"""Approves and revokes imported helpers who have not started the bot, and so have no chat and no questions."""

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import ReadContext, WriteContext
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.library.editing import touch_threads_showing
from engines.records import Member


def approve(ctx: WriteContext, moderator: int, member: Member) -> str:
    _require_absent(ctx, member)
    if ctx.store.people.is_banned(member.telegram_id or 0):
        raise Refusal(N_("They are banned. Lift the ban first."))
    if not member.verified:
        ctx.store.members.approve(member)
        _record(ctx, moderator, "approve", member)
    return N_("Approved. They get questions once they have started the bot.")


def revoke(ctx: WriteContext, moderator: int, member: Member) -> str:
    _require_absent(ctx, member)
    if not ctx.store.members.is_revoked(member.id):
        ctx.store.members.revoke(member)
        _record(ctx, moderator, "revoke", member)
    return N_("Revoked.")


def _require_absent(ctx: ReadContext, member: Member) -> None:
    """Refuses a helper who has started the bot since the page was drawn: `role_changes` has more to do for them."""
    if member.role == "patient" or ctx.store.people.get(member.telegram_id or 0):
        raise Refusal(permissions.OUT_OF_DATE)


def _record(ctx: WriteContext, moderator: int, action: str, member: Member) -> None:
    log_action(ctx, moderator, action, member=member.id)
    for entry in ctx.store.library.by_member(member.id):
        touch_threads_showing(ctx, entry)
