"""Which helpers may be pinged about a question now, given caps, pauses and quiet hours."""

from collections import Counter
from functools import cache
from typing import Literal

from bot.core.quiet_hours import is_quiet
from bot.matching.candidate_pool import MatchQuery
from bot.matching.live_engines import EngineContext
from engines.departments import GENERAL
from engines.workload import Workload
from storage.tables.accounts import HelperRole, Volunteer
from storage.tables.threads import Thread

Circle = Literal["department", "nearby", "urgent"]
"""Whom a question may go to. The last, and widest, is everyone with the role."""

# Someone whose ping was taken away may be asked once more, but changing department back and forth cannot pester them.
MOST_PINGS_PER_THREAD = 2


class FreeHelpers:
    def __init__(self, ctx: EngineContext) -> None:
        self._ctx = ctx
        now = ctx.clock()
        volunteers = ctx.store.people.volunteers(now, now - ctx.policy.spread_window)
        self._awake = [one for one in volunteers if not one.digest_only and not is_quiet(one.quiet_hours, now)]
        self.workload = Workload(
            {volunteer.member.id: volunteer.open_pings for volunteer in volunteers},
            {volunteer.member.id: volunteer.recent_pings for volunteer in volunteers},
            ctx.engines.models.usage,
        )
        # Until the next ping, so that a long queue of waiting questions does not hold up the next message.
        self._free = cache(self._find_free)

    def for_thread(self, thread: Thread, role: HelperRole, circle: Circle = "urgent") -> list[Volunteer]:
        free = self._free(role, circle, thread.department)
        spent = self._not_to_ask(thread) if free else set()
        return [volunteer for volunteer in free if volunteer.person not in spent]

    def count_ping(self, volunteer: Volunteer) -> None:
        self.workload.count_ping(volunteer.member.id, stays_open=True)
        self._free.cache_clear()

    def _find_free(self, role: HelperRole, circle: Circle, department: str) -> list[Volunteer]:
        ctx = self._ctx
        usual = self._ctx.policy.open_ping_cap
        holding = self.workload.open_pings
        free = [one for one in self._awake if one.member.role == role and holding[one.member.id] < (one.cap or usual)]
        if circle == "urgent" or not free:
            return free
        wanted = {department} if circle == "department" else fallback_departments(ctx, department)
        return [one for one in free if wanted & ctx.departments.of_doctor(one.member)]

    def _not_to_ask(self, thread: Thread) -> set[int]:
        pings = self._ctx.store.pings.of_thread(thread.id)
        times = Counter(ping.helper for ping in pings)
        spent = {thread.asker, *(reply.sender for reply in self._ctx.store.replies.of_thread(thread.id))}
        for ping in pings:
            again = ("covered", "released") if thread.urgent else ("covered",)
            askable = ping.state == "cancelled" or (ping.role == "doctor" and ping.state in again)
            if not askable or times[ping.helper] >= MOST_PINGS_PER_THREAD:
                spent.add(ping.helper)
        return spent


def query_for(ctx: EngineContext, thread: Thread) -> MatchQuery:
    question = ctx.store.history[thread.question]
    reading = ctx.engines.read(question.full_text)
    return MatchQuery(question, reading, thread.opened_at, {thread.department: 1}, lambda: thread.urgent)


def fallback_departments(ctx: EngineContext, department: str) -> set[str]:
    nearest = ctx.engines.models.nearest_departments(department)[: ctx.policy.nearby_departments]
    return {*nearest, ctx.departments.find(GENERAL) or GENERAL}
