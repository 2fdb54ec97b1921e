"""Takes out of an import everything by people who had themselves erased."""

from datetime import UTC, datetime
from sqlite3 import Connection

from storage.importers.report import ImportReport
from storage.privacy.erasure_log import IdKind, fingerprint

_FOREVER = "9999"

# Somebody who came back after being erased has a new record here, and that one stands.
_FIND = f"""CREATE TABLE staged.erased AS
    SELECT id AS author, iif(implied, erased_at('telegram', telegram_id), '{_FOREVER}') AS until
    FROM staged.members new WHERE erased_at('telegram', telegram_id) NOT NULL
        AND NOT EXISTS (SELECT 1 FROM main.members WHERE id = new.id AND telegram_id = new.telegram_id)
    UNION
    SELECT id, '{_FOREVER}' FROM (
        SELECT id FROM staged.members
        UNION SELECT author FROM staged.questions UNION SELECT author FROM staged.answers
        UNION SELECT approved_by FROM staged.faqs
    ) WHERE erased_at('member', id) NOT NULL
    UNION
    SELECT id, '{_FOREVER}' FROM staged.accounts WHERE erased_at('telegram', telegram_id) NOT NULL"""


def leave_out_erased(connection: Connection, ledger: dict[str, datetime], report: ImportReport) -> dict[str, datetime]:
    """Drops the staged rows of the people in `ledger`. It may be called again, with later erasures.

    Returns member ids that the files show to be erased people's, and that the erasure log does not hold yet.
    """
    if not ledger:
        return {}

    def erased_at(kind: IdKind, id: int | str) -> str | None:
        at = ledger.get(fingerprint(kind, id))
        return at.astimezone(UTC).isoformat() if at else None

    connection.create_function("erased_at", 2, erased_at)
    connection.execute("DROP TABLE IF EXISTS staged.erased")
    connection.execute(_FIND)
    connection.execute("CREATE INDEX staged.erased_by_author ON erased (author)")
    aliases = connection.execute(
        f"""SELECT id, erased_at('telegram', telegram_id) FROM staged.members JOIN staged.erased ON author = id
            WHERE until = '{_FOREVER}' AND erased_at('member', id) IS NULL
                AND erased_at('telegram', telegram_id) NOT NULL
                AND id NOT IN (SELECT id FROM main.members)"""
    ).fetchall()
    written = "EXISTS (SELECT 1 FROM staged.erased WHERE author = old.author AND coalesce(old.{}, '') <= until)"
    in_their_threads = f"question IN (SELECT id FROM staged.questions old WHERE {written.format('asked_at')})"
    for kind, condition in (
        ("answer", f"{written.format('answered_at')} OR {in_their_threads}"),
        ("question", written.format("asked_at")),
        ("faq", f"approved_by IN (SELECT author FROM staged.erased WHERE until = '{_FOREVER}')"),
        ("member", f"id IN (SELECT author FROM staged.erased WHERE until = '{_FOREVER}')"),
    ):
        report.erased[kind] += connection.execute(f"DELETE FROM staged.{kind}s AS old WHERE {condition}").rowcount
    return {id: datetime.fromisoformat(at) for id, at in aliases}
