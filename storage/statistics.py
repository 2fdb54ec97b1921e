"""Counts over the community's history, for the console and for metrics."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlite_utils import Database

from storage.tables.table import select

_COUNTERS = {
    "open_questions": ("Questions that are open.", "threads WHERE state = 'open'"),
    "waiting_questions": (
        "Open questions that no doctor has taken.",
        "threads WHERE state = 'open' AND waiting NOT NULL",
    ),
    "untaken_alerts": (
        "Possible emergencies that no moderator has taken.",
        "alerts WHERE NOT closed AND taken_by IS NULL",
    ),
    "doubtful_messages": ("Doubtful messages on the review list.", "doubts"),
    "false_alarms": ("Alerts that moderators have marked as false.", "moderator_actions WHERE action = 'false-alarm'"),
    "open_pings": ("Pings that await a helper.", "pings WHERE state = 'open'"),
    "inbox_waiting": ("Updates not yet handled.", "inbox WHERE payload IS NOT NULL"),
    "outbox_waiting": ("Messages not yet sent.", "outbox WHERE body IS NOT NULL AND NOT failed"),
    "outbox_failed": ("Messages that Telegram refused.", "outbox WHERE body IS NOT NULL AND failed"),
    "pending_runs": ("Training runs that are queued or running.", "runs WHERE state IN ('queued', 'running')"),
}


def counters(database: Database) -> list[tuple[str, str, int]]:
    return [
        (name, description, database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0])
        for name, (description, rows) in _COUNTERS.items()
    ]


@dataclass(frozen=True)
class Emergency:
    person: int
    """Tells people apart. An anonymous sender is taken to be a new one each time."""
    thread: int | None
    in_private: bool
    raised_at: datetime
    taken_at: datetime | None
    taken_by: int | None
    false_alarm: bool

    @property
    def minutes_to_take(self) -> float | None:
        return max((self.taken_at - self.raised_at).total_seconds() / 60, 0) if self.taken_at else None


def emergencies(database: Database, start: datetime | None, end: datetime | None) -> list[Emergency]:
    """Returns the alerts that were raised from `start` and before `end`, newest first. Either may be left open."""
    rows = database.execute(
        """SELECT coalesce(person, -id), thread, in_private, raised_at, taken_at, taken_by, false_alarm FROM alerts
           WHERE raised_at >= coalesce(?, '0000') AND raised_at < coalesce(?, '9999')
           ORDER BY raised_at DESC, id DESC""",
        [moment and moment.astimezone(UTC) for moment in (start, end)],
    )
    return [Emergency(*row) for row in rows]


@dataclass(frozen=True)
class VolunteerName:
    name: str
    role: str
    signs: bool
    """Whether they have chosen to sign their answers."""


def volunteer_in_row(database: Database, row: str) -> VolunteerName | None:
    rows = database.execute(
        """SELECT coalesce(nullif(members.name, ''), people.name, ''), role, coalesce(named, false)
           FROM members LEFT JOIN people ON people.id = telegram_id WHERE members.rowid = ?""",
        [row],
    )
    return next((VolunteerName(*found) for found in rows), None)


@dataclass(frozen=True)
class HelperRecord:
    open_pings: int
    answers: int
    accepted: int
    minutes_to_answer: float | None
    """The mean from ping to answer, over their last fifty."""


def helper_record(database: Database, member: str | None, person: int | None) -> HelperRecord:
    (row,) = select(
        database,
        """SELECT (SELECT count(*) FROM pings WHERE helper = ?2 AND state = 'open') AS open_pings,
                  count(*) AS answers, CAST(total(accepted) AS INTEGER) AS accepted,
                  (SELECT avg(minutes) FROM (
                       SELECT 1440 * (julianday(min(replies.sent_at)) - julianday(pings.sent_at)) AS minutes
                       FROM pings JOIN replies ON replies.thread = pings.thread AND sender = helper
                       WHERE helper = ?2 AND replies.sent_at >= pings.sent_at GROUP BY pings.id
                       ORDER BY pings.id DESC LIMIT 50)) AS minutes_to_answer
           FROM answers WHERE author = ?1""",
        member,
        person,
    )
    return HelperRecord(**row)
