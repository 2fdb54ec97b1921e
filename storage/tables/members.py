"""Departments and members."""

import json
import secrets
import uuid
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any

from pydantic_core import to_jsonable_python
from sqlite_utils import Database

from engines.records import Department, Member, Role
from storage.tables.table import select

_UNTOLD = {name: Member.model_fields[name].default for name in Member.SELF_DESCRIPTION}


@cache
def _upsert_sql(table: str, key: str, columns: tuple[str, ...]) -> str:
    changes = ", ".join(f"{column} = excluded.{column}" for column in columns)
    values = ", ".join("?" * len(columns))
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({values}) ON CONFLICT ({key}) DO UPDATE SET {changes}"


def upsert(database: Database, table: str, fields: dict[str, Any], key: str = "id") -> None:
    """Inserts a row, or updates its given columns. Written out because imports call it for every line."""
    values = [
        json.dumps(value, ensure_ascii=False, default=to_jsonable_python) if isinstance(value, tuple | list) else value
        for value in fields.values()
    ]
    database.execute(_upsert_sql(table, key, tuple(fields)), values)


def member_from(row: dict[str, Any]) -> Member:
    return Member.model_validate(row | {"verified": row["verified"] and not row["revoked"]})


class Departments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Department]:
        return [Department(**row) for row in select(self._database, "SELECT * FROM departments ORDER BY rowid")]

    def replace(self, departments: Sequence[Department]) -> None:
        self._database.execute("DELETE FROM departments")
        for department in departments:
            upsert(self._database, "departments", department.model_dump())

    def save(self, department: Department) -> None:
        upsert(self._database, "departments", department.model_dump(exclude_unset=True))


class Members:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, id: str | None) -> Member | None:
        return next(iter(self._where("id = ?", id)), None)

    def of_person(self, telegram_id: int) -> Member | None:
        return next(iter(self._where("telegram_id = ?", telegram_id)), None)

    def with_role(self, role: Role) -> list[Member]:
        return self._where("role = ?", role)

    def all(self, known: Sequence[Member] = ()) -> list[Member]:
        """Returns every member. One who is unchanged is the very record in `known`, so that memory holds it once."""
        earlier = {member.id: member for member in known}
        stored = map(member_from, select(self._database, "SELECT * FROM members ORDER BY rowid"))
        return [earlier[member.id] if earlier.get(member.id) == member else member for member in stored]

    def learnable(self, members: Sequence[Member]) -> list[Member]:
        """Returns the members, without what they told the bot about themselves unless they agreed to learning."""
        unwilling = "source = 'chat' AND telegram_id NOT IN (SELECT id FROM people WHERE consent)"
        ids = {member.id for member in self._where(unwilling)}
        return [member.model_copy(update=_UNTOLD) if member.id in ids else member for member in members]

    def count(self) -> int:
        return self._database.table("members").count

    def enrol(self, telegram_id: int, now: datetime) -> Member:
        """Returns the person's member record, made on first use."""
        if member := self.of_person(telegram_id):
            return member
        member = Member(id=uuid.uuid4().hex, telegram_id=telegram_id, joined_at=now)
        upsert(self._database, "members", member.model_dump(exclude_unset=True) | {"source": "chat"})
        return member

    def save(self, member: Member) -> None:
        """Adds or updates an imported member.

        Raises ValueError if the Telegram account belongs to another imported member.
        """
        holder = self.of_person(member.telegram_id) if member.telegram_id else None
        if holder and holder.id != member.id:
            self._absorb(holder, member.id)
        upsert(self._database, "members", member.model_dump(exclude_unset=True) | {"source": "import"})

    def amend(self, member: Member, **changes: Any) -> None:
        changed = Member.model_validate({"id": member.id} | changes)
        upsert(self._database, "members", changed.model_dump(include={"id", *changes}))

    def invitations(self, count: int = -1, skipped: int = 0) -> list[tuple[Member, str]]:
        """Returns a secret for each helper with no Telegram account yet, or for `count` of them after the `skipped`.

        A secret stays the same until it is used.
        """
        unbound = "role != 'patient' AND telegram_id IS NULL AND NOT revoked"
        sql = f"SELECT * FROM members WHERE {unbound} ORDER BY rowid LIMIT ? OFFSET ?"
        rows = list(select(self._database, sql, count, skipped))
        for row in rows:
            if row["invitation"] is None:
                row["invitation"] = secrets.token_urlsafe(18)
                self._database.execute("UPDATE members SET invitation = ? WHERE id = ?", [row["invitation"], row["id"]])
        return [(member_from(row), row["invitation"]) for row in rows]

    def bind(self, invitation: str, telegram_id: int) -> Member | None:
        """Gives an invited member their Telegram account.

        None if there is no such invitation. Raises ValueError as `save` does.
        """
        for member in self._where("invitation = ? AND telegram_id IS NULL", invitation):
            self.save(Member(id=member.id, telegram_id=telegram_id))
            self._database.table("members").update(member.id, {"invitation": None})
            return member
        return None

    def is_invitation(self, secret: str) -> bool:
        return bool(self._where("invitation = ?", secret))

    def is_revoked(self, id: str) -> bool:
        return bool(self._where("id = ? AND revoked", id))

    def approve(self, member: Member) -> None:
        upsert(self._database, "members", member.model_dump(exclude_unset=True) | {"verified": True, "revoked": False})

    def revoke(self, member: Member) -> None:
        self._database.table("members").update(member.id, {"revoked": True})

    def doctors_by_department(self) -> dict[str, int]:
        """Returns how many approved doctors name each department, as their records spell it."""
        rows = self._database.execute(
            """SELECT coalesce(value, 'general'), sum(doctors) FROM (
                   SELECT departments, count(*) AS doctors FROM members
                   WHERE role = 'doctor' AND verified AND NOT revoked GROUP BY departments
               ) LEFT JOIN json_each(departments) GROUP BY 1"""
        )
        return dict(rows)

    def _absorb(self, holder: Member, id: str) -> None:
        """Moves a chat member's record and history to the id that a roster has since given them."""
        (row,) = select(self._database, "SELECT * FROM members WHERE id = ?", holder.id)
        if row["source"] != "chat":
            raise ValueError(f"telegram_id {holder.telegram_id} already belongs to member {holder.id}")
        self._database.table("members").delete(holder.id)
        kept = row if self.get(id) is None else {"revoked": True} if row["revoked"] else {}
        upsert(self._database, "members", kept | {"id": id})
        for table, column in (("questions", "author"), ("answers", "author"), ("library", "approved_by")):
            self._database.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", [id, holder.id])
        self._database.execute(
            "UPDATE OR REPLACE mentions SET source = 'member:' || ? WHERE source = 'member:' || ?", [id, holder.id]
        )

    def _where(self, condition: str, *parameters: Any) -> list[Member]:
        sql = f"SELECT * FROM members WHERE {condition} ORDER BY rowid"
        return [member_from(row) for row in select(self._database, sql, *parameters)]
