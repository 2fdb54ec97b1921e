"""Moves staged records into the real tables, a table at a time, because the bot waits for this."""

from datetime import datetime
from sqlite3 import Connection

from engines.errors import CareRelayError
from storage.importers.accounts import settle_accounts
from storage.importers.erased import leave_out_erased
from storage.importers.report import ImportReport
from storage.importers.staging import FIELDS, KEYS
from storage.store import Store
from storage.tables.accounts import Account

# Without the spaces and empty dates that the bot's own lists may have, which are no difference.
_PLAIN_JSON = """replace(json({}), ',"since":null', '')"""
_KEEP_AUTHOR = "iif({} = 'import', coalesce(new.author, old.author), old.author)"

# A file can make a record more guarded and never less. Any other field that it gives is taken.
_RULES = {
    ("members", "revoked"): "old.revoked OR coalesce(new.revoked, false)",
    ("members", "source"): "iif(new.source = 'chat', old.source, 'import')",
    ("questions", "private"): "old.private OR coalesce(new.private, false)",
    ("questions", "source"): "iif(old.source = 'import', coalesce(new.source, 'import'), old.source)",
    ("questions", "group_id"): "coalesce(old.group_id, new.group_id)",
    # Whose consent counts depends on it.
    ("questions", "author"): _KEEP_AUTHOR.format("old.source"),
    ("answers", "author"): _KEEP_AUTHOR.format("(SELECT source FROM main.questions WHERE id = old.question)"),
}


def merge(store: Store, report: ImportReport) -> dict[str, datetime]:
    """Moves the staged records in, within a transaction. Returns member ids for the erasure log once it commits."""
    connection = store.database.conn
    erased_ids = leave_out_erased(connection, store.erasure.log.read(), report)
    _refuse_stray_answers(connection)
    _leave_threads_alone(connection, report)
    report.changed += settle_accounts(connection, store.members)
    store.vectors.forget(_replaced_texts(connection))
    for table in FIELDS:
        _merge_table(connection, table, report)
    _merge_consent(connection, report)
    if report.new or report.changed:
        connection.execute("UPDATE revision SET number = number + 1")
    (report.helpers_to_invite,) = connection.execute(
        "SELECT count(*) FROM main.members WHERE role IN ('doctor', 'peer') AND telegram_id IS NULL AND NOT revoked"
    ).fetchone()
    return erased_ids


def _refuse_stray_answers(connection: Connection) -> None:
    for place, question in connection.execute(
        """SELECT place, question FROM staged.answers WHERE rowid = (SELECT min(rowid) FROM staged.answers
           WHERE question NOT IN (SELECT id FROM staged.questions)
               AND question NOT IN (SELECT id FROM main.questions))"""
    ).fetchall():
        raise CareRelayError(f"{place}: it answers question {question}, and there is no such question")


def _leave_threads_alone(connection: Connection, report: ImportReport) -> None:
    """Drops staged questions that this bot handled.

    An older export would bring back what was since edited, retracted or withdrawn.
    """
    threads = "(SELECT question FROM main.threads)"
    connection.execute(f"DELETE FROM staged.answers WHERE question IN {threads}")
    report.left_to_the_bot = connection.execute(f"DELETE FROM staged.questions WHERE id IN {threads}").rowcount


def _replaced_texts(connection: Connection) -> list[str]:
    """Returns the texts that the import replaces.

    Their vectors must go now, since an erasure finds vectors by the text that it removes.
    """
    rows = connection.execute(
        """SELECT trim(old.title || char(10) || old.text, char(10))
           FROM staged.questions new CROSS JOIN main.questions old USING (id)
           WHERE new.title != old.title OR new.text != old.text
           UNION ALL
           SELECT old.text FROM staged.answers new CROSS JOIN main.answers old USING (question, id)
           WHERE new.text != old.text"""
    )
    return [text for (text,) in rows]


def _merge_table(connection: Connection, table: str, report: ImportReport) -> None:
    defaults = dict(connection.execute("SELECT name, dflt_value FROM pragma_table_info(?, 'main')", [table]))
    columns = [name for name in FIELDS[table] if name in defaults]
    same_key = " AND ".join(f"old.{name} = new.{name}" for name in KEYS[table])
    merged = {
        name: _RULES.get((table, name), f"coalesce(new.{name}, old.{name})")
        for name in columns
        if name not in KEYS[table]
    }
    plain = {name: _PLAIN_JSON if defaults[name] == "'[]'" else "({})" for name in merged}
    differs = " OR ".join(
        f"{form.format(f'old.{name}')} IS NOT {form.format(merged[name])}" for name, form in plain.items()
    )
    changes = ", ".join(f"{name} = {value}" for name, value in merged.items())
    report.changed += connection.execute(
        f"UPDATE main.{table} AS old SET {changes} FROM staged.{table} new WHERE {same_key} AND ({differs})"
    ).rowcount
    values = ", ".join(f"coalesce({name}, {defaults[name] or 'NULL'})" for name in columns)
    report.new += connection.execute(
        f"""INSERT INTO main.{table} ({", ".join(columns)})
            SELECT {values} FROM staged.{table} WHERE true ORDER BY rowid
            ON CONFLICT ({", ".join(KEYS[table])}) DO NOTHING"""
    ).rowcount
    (report.counts[table.removesuffix("s")],) = connection.execute(f"SELECT count(*) FROM staged.{table}").fetchone()


def _merge_consent(connection: Connection, report: ImportReport) -> None:
    """Takes in the files' consent.

    `consent_changed_at` stays empty: it marks a choice that was made here, which no file overrides.
    """
    stranger = {name: value for name, value in vars(Account()).items() if name not in ("id", "consent")}
    report.changed += connection.execute(
        f"""INSERT INTO main.people (id, consent, {", ".join(stranger)})
            SELECT member.telegram_id, consent, {", ".join("?" * len(stranger))}
            FROM staged.members new JOIN main.members member USING (id)
            WHERE consent NOT NULL AND member.telegram_id NOT NULL
            ON CONFLICT DO UPDATE SET consent = excluded.consent
            WHERE consent_changed_at IS NULL AND consent != excluded.consent""",
        list(stranger.values()),
    ).rowcount
