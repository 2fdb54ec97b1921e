"""Checks the staged records against what is here, and drops those that may not come in. It takes no write lock."""

from datetime import datetime
from sqlite3 import Connection

from storage.importers.accounts import check_accounts, settle_aliases
from storage.importers.corrections import match_unnamed_answers
from storage.importers.erased import leave_out_erased
from storage.importers.faults import Faults
from storage.importers.report import ImportReport


def check_staged(
    connection: Connection, ledger: dict[str, datetime], report: ImportReport, faults: Faults
) -> dict[str, datetime]:
    """Notes the faults that no record shows alone. Returns member ids that the erasure log should have too."""
    erased_ids = leave_out_erased(connection, ledger, report)
    _check_stray_answers(connection, faults)
    _leave_threads_alone(connection, report)
    settle_aliases(connection)
    check_accounts(connection, faults)
    report.corrected_answers = match_unnamed_answers(connection)
    return erased_ids


def _check_stray_answers(connection: Connection, faults: Faults) -> None:
    if faults.has_unread_file:
        return
    for place, question in connection.execute(
        """SELECT place, question FROM staged.answers WHERE question NOT IN (SELECT id FROM staged.questions)
           AND question NOT IN (SELECT id FROM main.questions) ORDER BY rowid"""
    ).fetchall():
        if question not in faults.refused_ids:
            faults.add(place, f"it answers question {question}, and there is no such question")


def _leave_threads_alone(connection: Connection, report: ImportReport) -> None:
    """Drops staged questions that this bot handled.

    An older export would bring back what was since edited, retracted or withdrawn.
    """
    threads = "(SELECT question FROM main.threads)"
    connection.execute(f"DELETE FROM staged.answers WHERE question IN {threads}")
    report.left_to_the_bot = connection.execute(f"DELETE FROM staged.questions WHERE id IN {threads}").rowcount
