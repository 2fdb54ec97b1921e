"""Counts over the community's history, for the console and for metrics."""

from dataclasses import dataclass
from datetime import datetime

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
class QuestionOutcome:
    department: str | None
    answered: bool
    accepted: bool
    minutes_to_first_answer: float | None
    helpers: str | None
    """Member ids, parted by the unit separator."""


def outcomes(database: Database, since: datetime | None, newest: int) -> list[QuestionOutcome]:
    rows = database.execute(
        f"""SELECT coalesce(threads.department, recent.department), count(answers.id) > 0, total(accepted) > 0,
                   1440 * (julianday(min(answered_at)) - julianday(asked_at)), group_concat(answers.author, char(31))
            FROM (SELECT id, department, asked_at FROM questions WHERE {"asked_at >= ?1" if since else "?1 IS NULL"}
                  ORDER BY asked_at DESC LIMIT ?2) AS recent
            LEFT JOIN threads ON threads.question = recent.id LEFT JOIN answers ON answers.question = recent.id
            WHERE threads.state IS NOT 'withdrawn' AND office IS NOT 1 GROUP BY recent.id""",
        [since, newest],
    )
    return [QuestionOutcome(*row) for row in rows]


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
