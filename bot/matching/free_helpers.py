"""Which helpers may be pinged about a question now, given caps, pauses and quiet hours."""

from collections import Counter
from collections.abc import Set
from functools import cache, cached_property, partial
from typing import Literal

from bot.core.quiet_hours import is_quiet
from bot.matching.candidate_pool import MatchQuery
from bot.matching.live_engines import EngineContext
from engines.departments import GENERAL
from engines.workload import Workload
from storage.tables.accounts import HelperRole, Volunteer
from storage.tables.outbox import MessageKind
from storage.tables.threads import Owed, Ping, Thread

Circle = Literal["department", "nearby", "urgent", "woken"]
"""Whom a question may go to.

`department` takes in all that the card suggests while the router is unsure. `urgent` is everyone with the role who is
awake, and `woken` those who may be woken.
"""

# So that changing department back and forth cannot pester anybody.
MOST_PINGS_PER_THREAD = 2


class FreeHelpers:
    def __init__(self, ctx: EngineContext) -> None:
        self._ctx = ctx
        now = ctx.clock()
        volunteers = ctx.store.people.volunteers(now, now - ctx.policy.spread_window)
        self._awake = [one for one in volunteers if not one.digest_only and not is_quiet(one.quiet_hours, now)]
        self._wakeable = [one for one in volunteers if one.wakes and one not in self._awake]
        self.workload = Workload(
            {volunteer.member.id: volunteer.open_pings for volunteer in volunteers},
            {volunteer.member.id: volunteer.recent_pings for volunteer in volunteers},
            ctx.engines.models.usage,
        )
        # Until the next ping, so that a long queue of waiting questions does not hold up the next message.
        self._free = cache(self._find_free)
        self._fallback = cache(partial(fallback_departments, ctx))

    def within(self, thread: Thread | Owed, role: HelperRole, circle: Circle) -> list[Volunteer]:
        """Returns those who are free for such a question, whether or not they have had this one."""
        return self._free(role, circle, _likeliest(thread), bool(thread.urgent))

    def has_a_free_peer(self) -> bool:
        return bool(self._free("peer", "urgent", (), False))

    def for_thread(self, thread: Thread, role: HelperRole, circle: Circle = "urgent") -> list[Volunteer]:
        """Returns those whom the bot may ping by itself."""
        free = self.within(thread, role, circle)
        spent = self._not_to_ask(thread) if free else set()
        return [volunteer for volunteer in free if volunteer.person not in spent]

    def for_moderator(self, thread: Thread, role: HelperRole) -> list[Volunteer]:
        """Returns those whom a moderator may ping, which includes anybody who had it once and has let it go."""
        free = self._free(role, "urgent", _likeliest(thread), thread.urgent)
        woken = self._free(role, "woken", _likeliest(thread), True) if thread.urgent else []
        busy = {thread.asker, *(ping.helper for ping in self._ctx.store.pings.open_in(thread.id))}
        busy |= {reply.sender for reply in self._ctx.store.replies.answers_in(thread.id)}
        return [volunteer for volunteer in free + woken if volunteer.person not in busy]

    def count_ping(self, volunteer: Volunteer) -> None:
        self.workload.count_ping(volunteer.member.id, stays_open=True)
        self._free.cache_clear()

    def _find_free(
        self, role: HelperRole, circle: Circle, likeliest: tuple[str, ...], ignore_caps: bool
    ) -> list[Volunteer]:
        ctx = self._ctx
        if circle in ("urgent", "woken"):
            return [
                one
                for one in (self._wakeable if circle == "woken" else self._awake)
                if one.member.role == role
                and (ignore_caps or self.workload.open_pings[one.member.id] < (one.cap or ctx.policy.open_ping_cap))
            ]
        if not (free := self._free(role, "urgent", (), ignore_caps)):
            return free
        wanted = set(likeliest) if circle == "department" else self._fallback(likeliest[0])
        return [one for one in free if wanted & self._departments[one.person]]

    @cached_property
    def _departments(self) -> dict[int, Set[str]]:
        return {one.person: self._ctx.departments.of_doctor(one.member) for one in self._awake}

    def _not_to_ask(self, thread: Thread) -> set[int]:
        pings = self._ctx.store.pings.of_thread(thread.id)
        times = Counter(ping.helper for ping in pings)
        replies = self._ctx.store.replies.of_thread(thread.id)
        spent = {thread.asker, *(one.sender for one in replies if one.kind == "answer" and one.delivery != "refused")}
        again = ("covered", "released") if thread.urgent else ("covered",)
        for helper, last in {ping.helper: ping for ping in pings}.items():
            was_interrupted = last.state in ("cancelled", "paused", "closed") or self._can_now_arrive(last)
            may_repeat = last.role == "doctor" and last.state in again and times[helper] < MOST_PINGS_PER_THREAD
            if not (was_interrupted or may_repeat):
                spent.add(helper)
        return spent

    def _can_now_arrive(self, ping: Ping) -> bool:
        """Returns whether a ping bounced, and its helper has been heard from since."""
        posts = self._ctx.store.outbox.about(MessageKind.PING, ping.id) if ping.state == "undelivered" else []
        return bool(posts) and not any(post.message or post.failed for post in posts)


def _likeliest(thread: Thread | Owed) -> tuple[str, ...]:
    return thread.department, *thread.suggestions


def query_for(ctx: EngineContext, thread: Thread) -> MatchQuery:
    question = ctx.store.history[thread.question]
    reading = ctx.engines.read(question.full_text)
    return ctx.engines.query(question, reading, thread.opened_at, lambda: thread.urgent)


def fallback_departments(ctx: EngineContext, department: str) -> set[str]:
    nearest = ctx.engines.models.nearest_departments(department)[: ctx.policy.nearby_departments]
    return {*nearest, ctx.departments.find(GENERAL) or GENERAL}
