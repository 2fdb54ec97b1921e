"""Finds free helpers for the pings that questions are owed, the most pressing question first."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Literal

from bot.life import waves
from bot.panels import Case, furthest_ahead
from bot.people.languages import reads
from bot.people.quiet_hours import is_quiet
from bot.relay import Relay
from engines.directory import GENERAL
from engines.helpers.seniority import Part
from engines.ranking import Match, Reason
from engines.workload import Workload
from storage.people import HelperRole, Volunteer
from storage.threads import Ping, PingReason, Thread

Circle = Literal["department", "nearby", "urgent"]
"""Whom a question may go to. The last, and widest, is everyone with the role."""

# Someone whose ping was taken away may be asked once more, but changing department back and forth cannot pester them.
MOST_PINGS_PER_THREAD = 2


class FreeHelpers:
    def __init__(self, relay: Relay) -> None:
        self._relay = relay
        now = relay.clock()
        volunteers = relay.store.people.volunteers(now, now - relay.policy.spread_window)
        self._awake = [one for one in volunteers if not one.digest_only and not is_quiet(one.quiet_hours, now)]
        self.workload = Workload(
            {volunteer.member.id: volunteer.open_pings for volunteer in volunteers},
            {volunteer.member.id: volunteer.recent_pings for volunteer in volunteers},
            relay.engines.lineup.usage,
        )
        # Until the next ping, so that a long queue of waiting questions does not hold up the next message.
        self._free = cache(self._find_free)

    def for_thread(self, thread: Thread, role: HelperRole, circle: Circle = "urgent") -> list[Volunteer]:
        free = self._free(role, circle, thread.department)
        spent = self._not_to_ask(thread) if free else set()
        return [volunteer for volunteer in free if volunteer.person not in spent]

    def ping_best(self, thread: Thread, role: HelperRole, circle: Sequence[Volunteer], reason: PingReason) -> None:
        """As many as the thread is owed. Those who read its language come first."""
        relay = self._relay
        for readers in (True, False):
            tier = {one.member.id: one for one in circle if reads(one, thread.language) == readers}
            if not tier or not (owed := thread.doctors_owed if role == "doctor" else thread.peers_owed):
                continue
            case, members = case_of(relay, thread), [one.member for one in tier.values()]
            for match in relay.engines.rank(role, members, case, self.workload, owed):
                merits = _merits(relay, match, case)
                send_ping(relay, thread, tier[match.member.id].person, role, reason, merits)
                self.workload.count_ping(match.member.id, stays_open=True)
                self._free.cache_clear()

    def _find_free(self, role: HelperRole, circle: Circle, department: str) -> list[Volunteer]:
        relay, usual, holding = self._relay, self._relay.policy.open_ping_cap, self.workload.open_pings
        free = [one for one in self._awake if one.member.role == role and holding[one.member.id] < (one.cap or usual)]
        if circle == "urgent" or not free:
            return free
        wanted = {department} if circle == "department" else fallback_departments(relay, department)
        return [one for one in free if wanted & relay.engines.directory.of_doctor(one.member)]

    def _not_to_ask(self, thread: Thread) -> set[int]:
        pings = self._relay.store.pings.of_thread(thread.id)
        times = Counter(ping.helper for ping in pings)
        spent = {thread.asker, *(reply.sender for reply in self._relay.store.replies.of_thread(thread.id))}
        for ping in pings:
            again = ("covered", "released") if thread.urgent else ("covered",)
            askable = ping.state == "cancelled" or (ping.role == "doctor" and ping.state in again)
            if not askable or times[ping.helper] >= MOST_PINGS_PER_THREAD:
                spent.add(ping.helper)
        return spent


def _merits(relay: Relay, match: Match, case: Case) -> list[Reason | Part]:
    lead = furthest_ahead(relay.store, match.member, case) if match.member.role == "peer" else None
    merits: list[Reason | Part] = [lead, *match.reasons] if lead else list(match.reasons)
    # "You have helped this person before" could tell a helper who had asked in private, then or now.
    if "helped-before" in merits and relay.store.history.has_asked_in_private(case.question.author):
        merits.remove("helped-before")
    return merits


def dispatch(relay: Relay) -> None:
    if not relay.store.threads.any_owed_pings():
        return
    helpers = FreeHelpers(relay)
    for thread in relay.store.threads.owed_pings("doctor"):
        _ping_doctors(helpers, thread)
        if thread.needs_doctor and not thread.waiting and not relay.store.pings.open_in(thread.id, "doctor"):
            waves.report_waiting(relay, thread, "nobody-free")
    for thread in relay.store.threads.owed_pings("peer"):
        if thread.open_to_peers:
            helpers.ping_best(thread, "peer", helpers.for_thread(thread, "peer"), "experience")


def send_ping(
    relay: Relay,
    thread: Thread,
    helper: int,
    role: HelperRole,
    reason: PingReason,
    merits: Sequence[Reason | Part] = (),
) -> None:
    relay.store.pings.add(
        Ping(
            thread=thread.id,
            helper=helper,
            role=role,
            reason=reason,
            merits=list(merits),
            department=thread.department,
            sent_at=relay.clock(),
        )
    )
    if role == "doctor":
        waiting = None if thread.waiting == "nobody-free" else thread.waiting
        relay.store.threads.update(thread, doctors_owed=max(thread.doctors_owed - 1, 0), waiting=waiting)
    else:
        relay.store.threads.update(thread, peers_owed=max(thread.peers_owed - 1, 0))
    relay.touch(thread.id)


def case_of(relay: Relay, thread: Thread) -> Case:
    question = relay.store.history[thread.question]
    reading = relay.engines.read(question.full_text)
    return Case(question, reading, thread.opened_at, {thread.department: 1}, lambda: thread.urgent)


def fallback_departments(relay: Relay, department: str) -> set[str]:
    nearest = relay.engines.lineup.nearest_departments(department)[: relay.policy.nearby_departments]
    return {*nearest, relay.engines.directory.find(GENERAL) or GENERAL}


def _ping_doctors(helpers: FreeHelpers, thread: Thread) -> None:
    circles: list[Circle] = ["department", "nearby", "urgent"] if thread.urgent else ["department", "nearby"]
    for circle in circles:
        if thread.doctors_owed and (free := helpers.for_thread(thread, "doctor", circle)):
            helpers.ping_best(thread, "doctor", free, circle)
