"""Finds free helpers for the pings that questions are owed, the most pressing question first."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.core.context import THREADS_AT_ONCE, ReadContext, WriteContext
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
from storage.tables.threads import Owed, Ping, PingReason, Thread


def dispatch(ctx: EngineContext) -> bool:
    """Goes through the threads that are owed pings. Returns whether it has left some for the next call.

    Emergencies, and the threads that this transaction has changed, are never left.
    """
    seen = ctx.dispatched
    has_left_some = False
    if ctx.store.threads.any_owed_pings() and not is_on_hold(ctx.store):
        helpers = FreeHelpers(ctx)
        changed = set(ctx.changes.threads)
        room = THREADS_AT_ONCE
        for role, owed in _worth_a_look(ctx.store, helpers):
            if not (owed.urgent or owed.id in changed):
                if (role, owed.id) in seen:
                    continue
                if not room:
                    has_left_some = True
                    continue
                room -= 1
            seen.add((role, owed.id))
            _serve(ctx, helpers, ctx.store.threads[owed.id], role)
    if not has_left_some:
        seen.clear()
    ctx.changes.dispatch_due = False
    return has_left_some


def _worth_a_look(store: Store, helpers: FreeHelpers) -> Iterator[tuple[HelperRole, Owed]]:
    """Yields those that somebody is still free for, or that have to be reported as waiting."""
    for owed in store.threads.owed_pings("doctor"):
        if owed.is_unreported or any(helpers.within(owed, "doctor", circle) for circle in _circles(owed, "doctor")):
            yield "doctor", owed
    if helpers.has_a_free_peer():
        for owed in store.threads.owed_pings("peer"):
            if helpers.has_a_free_peer():
                yield "peer", owed


def _circles(thread: Thread | Owed, role: HelperRole) -> Sequence[Circle]:
    if role == "peer":
        return ["urgent"]
    return ["department", "nearby", "urgent", "woken"] if thread.urgent else ["department", "nearby"]


def _serve(ctx: EngineContext, helpers: FreeHelpers, thread: Thread, role: HelperRole) -> None:
    if role == "doctor" or thread.open_to_peers:
        _ping_in_turn(ctx, helpers, thread, role)
    if role == "doctor" and thread.needs_doctor and not thread.waiting and not ctx.store.pings.open_in(thread.id, role):
        waves.report_waiting(ctx, thread, "nobody-free")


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


def _ping_in_turn(ctx: EngineContext, helpers: FreeHelpers, thread: Thread, role: HelperRole) -> None:
    """Pings those who read the question's language, circle by circle, and only then those who do not."""
    for readers in (True, False):
        for circle in _circles(thread, role):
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
