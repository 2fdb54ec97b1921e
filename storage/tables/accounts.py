"""Telegram accounts and groups."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from engines.records import Member
from storage.tables.members import member_from
from storage.tables.table import Row, Table, select

HelperRole = Literal["doctor", "peer"]

_HELPERS = "members INDEXED BY members_who_help CROSS JOIN people ON people.id = telegram_id"
_AVAILABLE = """role != 'patient' AND telegram_id NOT NULL AND verified AND NOT revoked AND reachable AND saw_terms
    AND coalesce(paused_until <= ?, true)"""


@dataclass(kw_only=True)
class Account(Row):
    name: str = ""
    language: str = ""
    reachable: bool = False
    saw_terms: bool = False
    moderator: bool = False
    paused_until: datetime | None = None
    quiet_hours: str | None = None
    named: bool = False
    wants_offers: bool = True
    consent: bool = False
    consent_asked: bool = False
    consent_changed_at: datetime | None = None
    chosen_language: str | None = None
    cap: int | None = None
    digest_only: bool = False
    invited_to_apply: bool = False
    outsider: bool = False
    """Found to be in none of the community's groups."""
    membership_checked_at: datetime | None = None
    rejections: int = 0
    """Of their held answers, since a moderator last resumed them."""
    suspended: bool = False
    """They are paused until a moderator says otherwise."""
    wakes_for_emergencies: bool = False
    duty: list[tuple[list[int], str]] = field(default_factory=list)
    """A moderator's shifts: each has its weekdays, with Monday as 0, and its hours."""

    def is_paused(self, now: datetime) -> bool:
        return self.paused_until is not None and self.paused_until > now


@dataclass(frozen=True)
class Volunteer:
    person: int
    member: Member
    quiet_hours: str | None
    language: str
    cap: int | None
    digest_only: bool
    wakes: bool
    open_pings: int
    recent_pings: int


class Accounts(Table[Account]):
    name = "people"
    row = Account

    def moderators(self) -> list[Account]:
        return self._where("moderator")

    def willing_to_wake(self) -> list[Account]:
        return self._where("wakes_for_emergencies", order="name, id")

    def with_a_role(self, owner: int | None) -> list[Account]:
        return self._where(
            "moderator OR id = ? OR id IN (SELECT telegram_id FROM members WHERE role != 'patient')",
            owner,
            order="name, id",
        )

    def volunteers(self, now: datetime, recent_since: datetime) -> list[Volunteer]:
        """Returns the approved helpers who can be reached and have not paused."""
        rows = select(
            self._database,
            f"""SELECT members.*, quiet_hours, coalesce(chosen_language, language) AS language, cap, digest_only,
                   wakes_for_emergencies AS wakes,
                   (SELECT count(*) FROM pings WHERE helper = people.id AND state = 'open') AS open_pings,
                   (SELECT count(*) FROM pings WHERE helper = people.id AND sent_at > ?) AS recent_pings
               FROM {_HELPERS} WHERE {_AVAILABLE} ORDER BY members.rowid""",
            recent_since,
            now,
        )
        details = ("quiet_hours", "language", "cap", "digest_only", "wakes", "open_pings", "recent_pings")
        return [Volunteer(row["telegram_id"], member_from(row), *(row[name] for name in details)) for row in rows]

    def departments_covered(self, now: datetime) -> set[str]:
        """Returns the available doctors' departments, as their records spell them. One with none counts as general."""
        rows = self._database.execute(
            f"""SELECT DISTINCT coalesce(value, 'general') FROM {_HELPERS}
                LEFT JOIN json_each(departments) WHERE role = 'doctor' AND {_AVAILABLE}""",
            [now],
        )
        return {spelling for (spelling,) in rows}

    def is_banned(self, person: int) -> bool:
        return bool(self._database.execute("SELECT 1 FROM bans WHERE person = ?", [person]).fetchone())

    def set_banned(self, person: int, banned: bool) -> None:
        sql = "INSERT OR IGNORE INTO bans VALUES (?)" if banned else "DELETE FROM bans WHERE person = ?"
        self._database.execute(sql, [person])


@dataclass(kw_only=True)
class GroupChat(Row):
    title: str = ""
    enabled: bool = False
    noticing: bool = False
    noticing_by_topic: dict[str, bool] = field(default_factory=dict)
    offered_at: datetime | None = None


class GroupChats(Table[GroupChat]):
    name = "groups"
    row = GroupChat

    def enabled(self) -> list[GroupChat]:
        return self._where("enabled")

    def move(self, old: int, new: int) -> None:
        """Follows a group that became a supergroup, where the old message ids mean nothing. Safe to repeat."""
        self._database.execute("UPDATE OR REPLACE groups SET id = ? WHERE id = ?", [new, old])
        self._database.execute("UPDATE questions SET group_id = ? WHERE group_id = ?", [new, old])
        self._database.execute("UPDATE alerts SET advised = '[]' WHERE chat = ?", [old])
        for table in ("threads", "alerts", "doubts"):
            self._database.execute(f"UPDATE {table} SET chat = ?, message = NULL WHERE chat = ?", [new, old])
        self._database.execute(
            """UPDATE OR REPLACE outbox SET chat = ?, reply_to = NULL, message = NULL
               WHERE chat = ? AND body IS NOT NULL""",
            [new, old],
        )


@dataclass(kw_only=True)
class Application(Row):
    person: int
    role: HelperRole
    step: str
    active_at: datetime
    fields: dict[str, Any] = field(default_factory=dict)
    state: Literal["filling", "submitted", "approved", "declined"] = "filling"


class Applications(Table[Application]):
    name = "applications"
    row = Application

    def undecided(self, person: int) -> Application | None:
        return self._first("person = ? AND state IN ('filling', 'submitted')", person)

    def count_since(self, person: int, moment: datetime) -> int:
        return len(self._where("person = ? AND state != 'filling' AND active_at > ?", person, moment))

    def submitted(self) -> list[Application]:
        return self._where("state = 'submitted'")
