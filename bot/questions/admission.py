"""Who may ask, and how often. Emergency advice is never limited."""

from datetime import timedelta

from bot.core.context import ReadContext
from bot.core.translation import N_

BANNED = N_("A moderator has stopped your access to this bot. If it is urgent, call {emergency}.")
OUTSIDER = N_("Only members of this community's groups can ask here. If it is urgent, call {emergency}.")
TOO_MANY = N_(
    "You have asked a lot today, and our helpers are volunteers. Please ask again tomorrow, or reply to the card of an "
    "open question to add to it. If it is urgent, call {emergency}."
)
MEMBERSHIP_TRUSTED_FOR = timedelta(hours=1)


def barred(ctx: ReadContext, person: int, private: bool) -> str | None:
    """Returns why this person may not ask at all, or None if they may."""
    if ctx.store.people.is_banned(person):
        return BANNED
    known = ctx.store.people.get(person)
    return OUTSIDER if private and _must_be_a_member(ctx, person) and known and known.outsider else None


def has_asked_enough(ctx: ReadContext, person: int) -> bool:
    asked = ctx.store.threads.count_since(person, ctx.clock() - timedelta(days=1))
    return asked >= ctx.policy.questions_per_day and person not in ctx.roles.moderators()


def groups_to_check(ctx: ReadContext, person: int) -> list[int]:
    """Returns the groups in which to check their membership: none, if it does not matter or is known."""
    if not _must_be_a_member(ctx, person):
        return []
    known = ctx.store.people.get(person)
    checked_at = known.membership_checked_at if known and not known.outsider else None
    if checked_at and ctx.clock() - checked_at < MEMBERSHIP_TRUSTED_FOR:
        return []
    return [group.id for group in ctx.store.groups.enabled()]


def _must_be_a_member(ctx: ReadContext, person: int) -> bool:
    return ctx.policy.members_only and person not in ctx.roles.moderators() and not ctx.roles.role_of(person)
