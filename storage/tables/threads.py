"""Questions asked in the chat, and who was pinged about them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from engines.helpers.seniority import Part
from engines.ranking import Reason
from storage.rich_text import Run
from storage.tables.accounts import HelperRole
from storage.tables.table import Row, Table

Closure = Literal["accepted", "closed", "withdrawn", "idle", "moderated", "settled", "library"]
Waiting = Literal["nobody-free", "unanswered"]
PingState = Literal["open", "answered", "covered", "released", "closed", "paused", "passed", "cancelled", "undelivered"]
PingReason = Literal["department", "likely", "nearby", "urgent", "woken", "experience", "chosen", "assigned"]


@dataclass(kw_only=True)
class Thread(Row):
    question: str
    asker: int
    chat: int
    topic: int | None
    message: int | None
    private: bool
    peers_welcome: bool
    department: str
    opened_at: datetime
    active_at: datetime
    suggestions: list[str] = field(default_factory=list)
    """The router's top three, while it is unsure and nobody has chosen."""
    confirmed_by_answer: bool = False
    """Nobody chose its department, and a clinician of that department has answered."""
    urgent: bool = False
    state: Literal["open"] | Closure = "open"
    needs_doctor: bool = True
    wave: int = 0
    next_wave_at: datetime | None = None
    doctors_owed: int = 0
    """Pings that the current wave still has to find someone for."""
    peers_owed: int = 0
    waiting: Waiting | None = None
    """What the asker and the moderators were last told about the lack of a doctor."""
    entry: int | None = None
    """The library's entry that the asker is shown."""
    closest_entry: int | None = None
    """The one that doctors are offered."""
    advert: bool = False
    """It looks like an advert, so only a moderator can send it on."""
    language: str = "en"
    reviewed: bool = False
    """A moderator has seen its low scores, and no answer has come since."""
    office: bool = False
    """It is not about health, and so is with the moderators."""
    formatting: list[Run] = field(default_factory=list)
    """Of the question's first message."""
    sent_at: int = 0
    """When that message was written, in Unix time by Telegram's clock."""

    @property
    def open_to_peers(self) -> bool:
        return self.peers_welcome and not (self.urgent or self.office)

    @property
    def awaits_verdict_on_entry(self) -> bool:
        """Whether its first pings are waiting for the asker to say if the library's entry is enough."""
        return self.state == "open" and self.needs_doctor and self.wave == 0


class Owed(NamedTuple):
    id: int
    department: str
    suggestions: list[str]
    urgent: bool
    is_unreported: bool
    """No doctor has it, and nobody has been told so."""


_WITH_A_DOCTOR = "EXISTS (SELECT 1 FROM pings WHERE thread = threads.id AND role = 'doctor' AND pings.state = 'open')"
# Emergencies first. A question that no doctor has yet goes before an older one that only lacks its second.
_TURN = f"urgent DESC, {_WITH_A_DOCTOR}, id"


class Threads(Table[Thread]):
    name = "threads"
    row = Thread

    def at(self, chat: int, message: int | None) -> Thread | None:
        return self._first("chat = ? AND message = ?", chat, message)

    def of_question(self, question: str) -> Thread | None:
        return self._first("question = ?", question)

    def showing(self, entry: int, since: datetime) -> list[Thread]:
        """Returns those that show a library entry to their asker or their doctors, and have lately been active."""
        return self._where("(entry = ?1 OR (state = 'open' AND closest_entry = ?1)) AND active_at > ?2", entry, since)

    def count_since(self, asker: int, moment: datetime) -> int:
        return self._table.count_where("asker = ? AND opened_at > ?", [asker, moment])

    def opened_since(self, moment: datetime) -> int:
        return self._table.count_where("opened_at > ?", [moment])

    def ended_before(self, moment: datetime, count: int) -> list[Thread]:
        return self._where(
            """state != 'open' AND active_at < ?
               AND id NOT IN (SELECT thread FROM alerts WHERE NOT closed AND thread NOT NULL)""",
            moment,
            order=f"id LIMIT {count:d}",
        )

    def untaken(self) -> list[Thread]:
        return self._where("state = 'open' AND needs_doctor AND (urgent OR waiting NOT NULL)", order=_TURN)

    def scoring_below(self, score: float) -> list[Thread]:
        best = "(SELECT max(score) FROM replies WHERE thread = threads.id)"
        return self._where(f"state = 'open' AND NOT reviewed AND {best} < ?", score, order=best)

    def open_for(self, asker: int) -> list[Thread]:
        return self._where("asker = ? AND state = 'open'", asker, order="id DESC")

    def latest_of(self, asker: int, count: int = 1) -> list[Thread]:
        return self._where("asker = ?", asker, order=f"id DESC LIMIT {count:d}")

    def open_office_questions(self) -> list[Thread]:
        return self._where("state = 'open' AND office")

    def open_in(self, chat: int) -> list[Thread]:
        return self._where("chat = ? AND state = 'open'", chat)

    def all_open(self) -> list[Thread]:
        return self._where("state = 'open'")

    def any_owed_pings(self) -> bool:
        return self._first("state = 'open' AND doctors_owed + peers_owed > 0") is not None

    def owed_pings(self, role: HelperRole) -> list[Owed]:
        """Returns the threads that are owed a ping, in their turn. Of thousands, it reads little of each."""
        rows = self._database.execute(
            f"""SELECT id, department, suggestions, urgent, needs_doctor AND waiting IS NULL AND NOT {_WITH_A_DOCTOR}
                FROM threads WHERE state = 'open' AND {role}s_owed > 0 ORDER BY {_TURN}"""
        )
        return list(map(Owed._make, rows))

    def needing_a_doctor(self) -> list[Thread]:
        return self._where("state = 'open' AND needs_doctor", order=_TURN)

    def due_a_wave(self, now: datetime, count: int) -> list[Thread]:
        return self._where("state = 'open' AND next_wave_at <= ?", now, order=f"urgent DESC, id LIMIT {count:d}")

    def idle_since(self, moment: datetime, count: int) -> list[Thread]:
        return self._where("state = 'open' AND active_at <= ?", moment, order=f"id LIMIT {count:d}")

    def recent_waits(self) -> list[float]:
        """Returns the seconds from question to a doctor's first answer, in the last fifty threads that had one."""
        rows = self._database.execute(
            """SELECT 86400 * (julianday(min(replies.sent_at)) - julianday(opened_at))
               FROM replies JOIN threads ON threads.id = thread WHERE role = 'doctor' AND kind = 'answer'
               GROUP BY thread ORDER BY thread DESC LIMIT 50"""
        )
        return [seconds for (seconds,) in rows]


@dataclass(kw_only=True)
class Ping(Row):
    """A request to one helper to answer one question.

    Only an `open` ping holds one of the helper's slots. `covered`: a colleague answered. `released`: it timed out.
    `closed`: the thread closed first. `paused`: the helper took a break. `cancelled`: it is no longer theirs to read.
    """

    thread: int
    helper: int
    role: HelperRole
    reason: PingReason
    department: str
    sent_at: datetime
    merits: list[Reason | Part] = field(default_factory=list)
    """What the ranker saw in them, and where a peer is furthest ahead of the asker."""
    state: PingState = "open"
    language_differs: bool = False
    """They do not read the question's language, and nobody who does was free."""


class Pings(Table[Ping]):
    name = "pings"
    row = Ping

    def of_thread(self, thread: int) -> list[Ping]:
        return self._where("thread = ?", thread)

    def open_in(self, thread: int, role: HelperRole | None = None) -> list[Ping]:
        return [ping for ping in self.of_thread(thread) if ping.state == "open" and role in (None, ping.role)]

    def open_for(self, helper: int) -> list[Ping]:
        return self._where("helper = ? AND state = 'open'", helper)

    def answerable_by(self, helper: int, closed_since: datetime) -> list[Ping]:
        """Returns the pings that the helper may be about to answer: the open ones first, then the newest."""
        return self._where(
            """helper = ? AND state IN ('open', 'answered', 'covered', 'released', 'closed', 'paused') AND EXISTS (
                   SELECT 1 FROM threads WHERE threads.id = thread
                   AND (threads.state = 'open' OR (threads.state != 'withdrawn' AND active_at > ?)))""",
            helper,
            closed_since,
            order="state != 'open', id DESC",
        )

    def in_open_threads(self, helper: int) -> list[Ping]:
        return self._where("helper = ? AND thread IN (SELECT id FROM threads WHERE state = 'open')", helper)

    def open_since(self, moment: datetime, count: int) -> list[Ping]:
        return self._where("state = 'open' AND sent_at <= ?", moment, order=f"id LIMIT {count:d}")
