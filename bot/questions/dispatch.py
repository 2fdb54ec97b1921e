"""Finds free helpers for the pings that questions are owed, the most pressing question first."""

from collections.abc import Sequence
from typing import Any

from bot.core.context import ReadContext, WriteContext
from bot.core.permissions import is_on_hold, require_no_hold
from bot.matching.candidate_pool import MatchQuery, furthest_ahead
from bot.matching.free_helpers import MOST_PINGS_PER_THREAD, Circle, FreeHelpers, query_for
from bot.matching.languages import reads
from bot.matching.live_engines import EngineContext
from bot.questions import waves
from engines.helpers.seniority import Part
from engines.ranking import Match, Reason
from storage.store import Store
from storage.tables.accounts import HelperRole, Volunteer
from storage.tables.threads import Ping, PingReason, Thread

CIRCLES: tuple[Circle, ...] = ("department", "nearby")
URGENT_CIRCLES: tuple[Circle, ...] = (*CIRCLES, "urgent", "woken")


def dispatch(ctx: EngineContext) -> None:
    if not ctx.store.threads.any_owed_pings() or is_on_hold(ctx.store):
        return
    helpers = FreeHelpers(ctx)
    for thread in ctx.store.threads.owed_pings("doctor"):
        _ping_in_turn(ctx, helpers, thread, "doctor", URGENT_CIRCLES if thread.urgent else CIRCLES)
        if thread.needs_doctor and not thread.waiting and not ctx.store.pings.open_in(thread.id, "doctor"):
            waves.report_waiting(ctx, thread, "nobody-free")
    for thread in ctx.store.threads.owed_pings("peer"):
        if thread.open_to_peers:
            _ping_in_turn(ctx, helpers, thread, "peer", ["urgent"])


def send_ping(
    ctx: WriteContext,
    thread: Thread,
    helper: int,
    role: HelperRole,
    reason: PingReason,
    merits: Sequence[Reason | Part] = (),
    language_differs: bool = False,
) -> None:
    """Pings a helper. One whom the bot has already pinged twice gets their last ping back, without a sound."""
    require_no_hold(ctx.store)
    earlier = [ping for ping in ctx.store.pings.of_thread(thread.id) if ping.helper == helper]
    fields: dict[str, Any] = {
        "role": role,
        "reason": reason,
        "merits": list(merits),
        "department": thread.department,
        "language_differs": language_differs,
    }
    is_pestering = len(earlier) >= MOST_PINGS_PER_THREAD and reason not in ("assigned", "chosen") and not thread.urgent
    if is_pestering:
        ctx.store.pings.update(earlier[-1], state="open", sent_at=ctx.clock(), **fields)
    else:
        ctx.store.pings.add(Ping(thread=thread.id, helper=helper, sent_at=ctx.clock(), **fields))
    if role == "doctor":
        waiting = None if thread.waiting == "nobody-free" else thread.waiting
        ctx.store.threads.update(thread, doctors_owed=max(thread.doctors_owed - 1, 0), waiting=waiting)
    else:
        ctx.store.threads.update(thread, peers_owed=max(thread.peers_owed - 1, 0))
    ctx.changes.touch(thread.id)


def _ping_in_turn(
    ctx: EngineContext, helpers: FreeHelpers, thread: Thread, role: HelperRole, circles: Sequence[Circle]
) -> None:
    """Pings those who read the question's language, circle by circle, and only then those who do not."""
    for readers in (True, False):
        for circle in circles:
            free = helpers.for_thread(thread, role, circle) if _owed(thread, role) else []
            tier = [one for one in free if reads(one, thread.language) == readers]
            if tier and (readers or thread.urgent or not _is_with_a_reader(ctx, thread, role)):
                _ping_best(ctx, helpers, thread, role, tier, "experience" if role == "peer" else circle)


def _owed(thread: Thread, role: HelperRole) -> int:
    return thread.doctors_owed if role == "doctor" else thread.peers_owed


def _is_with_a_reader(ctx: ReadContext, thread: Thread, role: HelperRole) -> bool:
    """Returns whether somebody who reads its language has been pinged in this wave, and may yet answer."""
    since = ctx.clock() - ctx.policy.wave_gap
    return any(not ping.language_differs and ping.sent_at > since for ping in ctx.store.pings.open_in(thread.id, role))


def _ping_best(
    ctx: EngineContext,
    helpers: FreeHelpers,
    thread: Thread,
    role: HelperRole,
    free: Sequence[Volunteer],
    reason: PingReason,
) -> None:
    """Pings as many as the thread is owed."""
    by_id = {one.member.id: one for one in free}
    query = query_for(ctx, thread)
    for match in ctx.engines.rank(role, [one.member for one in free], query, helpers.workload, _owed(thread, role)):
        chosen = by_id[match.member.id]
        is_elsewhere = reason == "department" and thread.department not in ctx.departments.of_doctor(chosen.member)
        why: PingReason = "likely" if is_elsewhere else reason
        merits = _merits(ctx.store, match, query)
        send_ping(ctx, thread, chosen.person, role, why, merits, not reads(chosen, thread.language))
        helpers.count_ping(chosen)


def _merits(store: Store, match: Match, query: MatchQuery) -> list[Reason | Part]:
    lead = furthest_ahead(store, match.member, query) if match.member.role == "peer" else None
    merits: list[Reason | Part] = [lead, *match.reasons] if lead else list(match.reasons)
    # "You have helped this person before" could tell a helper who had asked in private, then or now.
    if "helped-before" in merits and store.history.has_asked_in_private(query.question.author):
        merits.remove("helped-before")
    return merits
