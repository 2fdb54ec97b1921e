"""The SQL that moves staged records into the real tables, and that counts what it would change.

`rows` is a condition that picks some of a staged table's rows, which it calls `new`.
"""

import json
from datetime import datetime
from sqlite3 import Connection

from storage.importers.accounts import CLAIMS
from storage.importers.library import LibraryMerge
from storage.importers.report import ImportReport, MemberChange
from storage.importers.staging import FIELDS, KEYS
from storage.store import Store
from storage.tables.accounts import Account

# Without the spaces and empty dates that the bot's own lists may have, which are no difference.
_PLAIN_JSON = """replace(json({}), ',"since":null', '')"""
_KEEP_AUTHOR = "iif({} = 'import', coalesce(new.author, old.author), old.author)"
_ROLE_CHANGES = "new.role != old.role"

# A file can make a record more guarded and never less. Any other field that it gives is taken.
_RULES = {
    ("members", "revoked"): "old.revoked OR coalesce(new.revoked, false)",
    # An approval and a profession were given for the earlier role, and perhaps to an earlier holder of the id.
    ("members", "verified"): f"coalesce(new.verified, iif({_ROLE_CHANGES}, false, old.verified))",
    ("members", "title"): f"coalesce(new.title, iif({_ROLE_CHANGES}, '', old.title))",
    ("members", "source"): "iif(new.source = 'chat', old.source, 'import')",
    ("questions", "private"): "old.private OR coalesce(new.private, false)",
    ("questions", "source"): "iif(old.source = 'import', coalesce(new.source, 'import'), old.source)",
    ("questions", "group_id"): "coalesce(old.group_id, new.group_id)",
    # Whose consent counts depends on it.
    ("questions", "author"): _KEEP_AUTHOR.format("old.source"),
    ("answers", "author"): _KEEP_AUTHOR.format("(SELECT source FROM main.questions WHERE id = old.question)"),
}


class TableMerge:
    def __init__(self, connection: Connection, table: str) -> None:
        self._connection = connection
        self._table = table
        defaults = dict(connection.execute("SELECT name, dflt_value FROM pragma_table_info(?, 'main')", [table]))
        columns = [name for name in FIELDS[table] if name in defaults]
        merged = {
            name: _RULES.get((table, name), f"coalesce(new.{name}, old.{name})")
            for name in columns
            if name not in KEYS[table]
        }
        plain = {name: _PLAIN_JSON if defaults[name] == "'[]'" else "({})" for name in merged}
        self._same_key = " AND ".join(f"old.{name} = new.{name}" for name in KEYS[table])
        self._differs = " OR ".join(
            f"{form.format(f'old.{name}')} IS NOT {form.format(merged[name])}" for name, form in plain.items()
        )
        self._changes = ", ".join(f"{name} = {value}" for name, value in merged.items())
        self._columns = ", ".join(columns)
        self._values = ", ".join(f"coalesce({name}, {defaults[name] or 'NULL'})" for name in columns)

    def count(self, report: ImportReport) -> None:
        """Adds to the report what merging every row would do."""
        moves = f"new.id IN (SELECT new.id FROM {CLAIMS})" if self._table == "members" else "false"
        staged, new, changed = self._connection.execute(
            f"""SELECT count(*), count(*) FILTER (WHERE old.rowid IS NULL AND NOT {moves}),
                    count(*) FILTER (WHERE {moves} OR (old.rowid NOT NULL AND ({self._differs})))
                FROM staged.{self._table} new LEFT JOIN main.{self._table} old ON {self._same_key}"""
        ).fetchone()
        report.counts[self._table.removesuffix("s")] = staged
        report.new += new
        report.changed += changed

    def merge(self, rows: str) -> int:
        """Returns how many rows it changed or added."""
        table = self._table
        # Found from the staged side, so that the time depends on `rows` and not on the size of the real table.
        differing = f"""SELECT old.rowid FROM staged.{table} new CROSS JOIN main.{table} old ON {self._same_key}
            WHERE {rows} AND ({self._differs})"""
        changed = self._connection.execute(
            f"""UPDATE main.{table} AS old SET {self._changes} FROM staged.{table} new
                WHERE old.rowid IN ({differing}) AND {self._same_key}"""
        ).rowcount
        # The bot may have deleted a question since its answers were checked.
        can_be_added = "+question IN (SELECT id FROM main.questions)" if table == "answers" else "true"
        added = self._connection.execute(
            f"""INSERT INTO main.{table} ({self._columns})
                SELECT {self._values} FROM staged.{table} new WHERE {rows} AND {can_be_added} ORDER BY rowid
                ON CONFLICT ({", ".join(KEYS[table])}) DO NOTHING"""
        ).rowcount
        return changed + added


def merges_of(store: Store, now: datetime) -> dict[str, TableMerge | LibraryMerge]:
    """Returns the merge of each staged table."""
    connection = store.database.conn
    return {table: LibraryMerge(store, now) if table == "faqs" else TableMerge(connection, table) for table in FIELDS}


def count_changes(store: Store, now: datetime, report: ImportReport) -> None:
    """Fills in the report's counts, by reading alone."""
    connection = store.database.conn
    for merge in merges_of(store, now).values():
        merge.count(report)
    (consents,) = connection.execute(
        """SELECT count(*) FROM staged.members new LEFT JOIN main.members old USING (id)
               LEFT JOIN main.people person ON person.id = coalesce(new.telegram_id, old.telegram_id)
           WHERE new.consent NOT NULL AND coalesce(new.telegram_id, old.telegram_id) NOT NULL
               AND consent_changed_at IS NULL AND person.consent IS NOT new.consent"""
    ).fetchone()
    report.changed += consents
    (report.helpers_to_invite,) = connection.execute(
        """SELECT count(*) FROM (SELECT id FROM staged.members UNION SELECT id FROM main.members) every
               LEFT JOIN staged.members new ON new.id = every.id LEFT JOIN main.members old ON old.id = every.id
           WHERE coalesce(new.role, old.role) IN ('doctor', 'peer')
               AND coalesce(new.telegram_id, old.telegram_id) IS NULL
               AND new.revoked IS NOT true AND old.revoked IS NOT true"""
    ).fetchone()
    (report.helpers_unapproved,) = connection.execute(
        f"""SELECT count(*) FROM staged.members new LEFT JOIN main.members old USING (id)
            WHERE coalesce(new.role, old.role) IN ('doctor', 'peer') AND {_RULES["members", "verified"]} IS NOT true
                AND new.revoked IS NOT true AND old.revoked IS NOT true"""
    ).fetchone()
    changes = connection.execute(
        f"""SELECT id, old.name, old.role, coalesce(new.name, old.name), coalesce(new.role, old.role)
            FROM staged.members new CROSS JOIN main.members old USING (id)
            WHERE {_ROLE_CHANGES} OR old.name NOT IN ('', coalesce(new.name, old.name)) ORDER BY new.rowid"""
    )
    report.member_changes = [MemberChange(*row) for row in changes]


def replaced_texts(connection: Connection, table: str, rows: str) -> list[str]:
    """Returns the texts of questions or answers that some staged rows replace.

    Their vectors must go now, since an erasure finds vectors by the text that it removes.
    """
    queries = {
        "questions": f"""SELECT trim(old.title || char(10) || old.text, char(10))
            FROM staged.questions new CROSS JOIN main.questions old USING (id)
            WHERE {rows} AND (new.title != old.title OR new.text != old.text)""",
        "answers": f"""SELECT old.text FROM staged.answers new CROSS JOIN main.answers old USING (question, id)
            WHERE {rows} AND new.text != old.text""",
    }
    return [text for (text,) in connection.execute(queries[table])]


def start_retention(connection: Connection, rows: str, now: datetime) -> None:
    """Dates some staged questions that came from Telegram. Importing one again does not lengthen its stay."""
    connection.execute(
        f"""UPDATE main.questions SET kept_since = ?
            WHERE id IN (SELECT id FROM staged.questions new WHERE {rows}) AND +source != 'import'
                AND +kept_since IS NULL AND NOT EXISTS (SELECT 1 FROM main.threads WHERE question = questions.id)""",
        [now],
    )


def merge_consent(connection: Connection, rows: str) -> int:
    """Takes in some staged members' consent, and returns how many it changed.

    `consent_changed_at` stays empty: it marks a choice that was made here, which no file overrides.
    """
    stranger = {name: value for name, value in vars(Account()).items() if name not in ("id", "consent")}
    return connection.execute(
        f"""INSERT INTO main.people (id, consent, {", ".join(stranger)})
            SELECT member.telegram_id, consent, {", ".join("?" * len(stranger))}
            FROM staged.members new CROSS JOIN main.members member USING (id)
            WHERE {rows} AND consent NOT NULL AND member.telegram_id NOT NULL
            ON CONFLICT DO UPDATE SET consent = excluded.consent
            WHERE consent_changed_at IS NULL AND consent != excluded.consent""",
        [json.dumps(value) if isinstance(value, list) else value for value in stranger.values()],
    ).rowcount
