"""Imports a community's files: all are read and checked first, and only then written."""

import sqlite3
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from engines.errors import CareRelayError
from storage.database import is_unavailable
from storage.importers.checking import check_staged
from storage.importers.csv_file import read_csv
from storage.importers.dates import Calendar, zone_named
from storage.importers.encoding import GivenEncoding
from storage.importers.faults import Faults, ImportRefused
from storage.importers.files import opened
from storage.importers.formats import format_of
from storage.importers.groups import GroupChoice
from storage.importers.json_lines import read_json_lines
from storage.importers.library import check_library
from storage.importers.merging import count_changes
from storage.importers.reply_chains import ReplyChains
from storage.importers.report import ImportReport
from storage.importers.staging import departments_listed, departments_named, stage, staging_area
from storage.importers.tables import read_tables
from storage.importers.telegram_export import read_telegram_export
from storage.importers.workbook import read_workbook
from storage.importers.writing import BatchWriter
from storage.store import Store


def import_files(
    store: Store,
    paths: Sequence[Path],
    dry_run: bool = False,
    day_first: bool | None = None,
    time_zone: str | None = None,
    encoding: str | None = None,
    groups: Sequence[str] = (),
    now: datetime | None = None,
) -> ImportReport:
    """Imports the files, or nothing if any of them has a fault. The error then lists the faults."""
    now = now or datetime.now(UTC)
    report = ImportReport()
    faults = Faults()
    calendar = Calendar(day_first, zone_named(time_zone))
    given = GivenEncoding(encoding, for_one_file=len(paths) == 1) if encoding else None
    connection = store.database.conn
    state = "Nothing was imported."
    try:
        with staging_area(connection):
            _read(store, paths, calendar, given, GroupChoice(groups, faults), report, faults)
            ledger = store.erasure.log.read()
            erased_ids = check_staged(connection, ledger, report, faults)
            check_library(store, now, report, faults)
            faults.refuse_if_any()
            count_changes(store, now, report)
            connection.commit()
            if not dry_run:
                state = "Some of the records may be in, and none is half written."
                _write(store, ledger, erased_ids, now, report)
    except KeyboardInterrupt:
        raise CareRelayError(f"Interrupted. {state} Import the same files again to finish.") from None
    except sqlite3.OperationalError as error:
        if not is_unavailable(error):
            raise
        raise CareRelayError(f"Nothing was imported: {error}. Check the disk's free space, and try again.") from error
    return report


def _read(
    store: Store,
    paths: Sequence[Path],
    calendar: Calendar,
    encoding: GivenEncoding | None,
    groups: GroupChoice,
    report: ImportReport,
    faults: Faults,
) -> None:
    connection = store.database.conn
    chains = ReplyChains(connection)
    for path in paths:
        try:
            with opened(path, store.folder) as stream:
                match format_of(stream, path):
                    case "json-lines":
                        stage(connection, read_json_lines(stream, path, calendar, faults), faults)
                    case "csv":
                        sheet = read_csv(stream, path, encoding, report)
                        stage(connection, read_tables([sheet], path, calendar, report, faults), faults)
                    case "xlsx":
                        sheets = read_workbook(stream, path, report)
                        stage(connection, read_tables(sheets, path, calendar, report, faults), faults)
                    case "telegram-export":
                        chains.add(read_telegram_export(stream, path, groups, calendar, report, faults))
        except ImportRefused:
            raise
        except CareRelayError as error:
            faults.add_unread_file(str(error))
    if not faults.has_unread_file:
        groups.check_names()
    chains.stage_threads(report)
    report.departments = departments_listed(connection)
    report.departments_named = departments_named(connection)
    connection.commit()


def _write(
    store: Store, ledger: dict[str, datetime], erased_ids: dict[str, datetime], now: datetime, report: ImportReport
) -> None:
    # A history that is imported later names them by this id alone.
    for id, erased_at in erased_ids.items():
        store.erasure.log.record("member", id, erased_at)
    if not (report.new or report.changed):
        return
    writer = BatchWriter(store, ledger, now, report)
    try:
        writer.write()
    except (sqlite3.OperationalError, CareRelayError) as error:
        if not (writer.has_written and (isinstance(error, CareRelayError) or is_unavailable(error))):
            raise
        advice = "Put that right, then import the same files again to finish."
        raise CareRelayError(f"The import stopped part of the way through: {error}. {advice}") from error
    # Replaced texts are still in the write-ahead log. Emptying it takes the write lock, so copy its pages first.
    store.database.execute("PRAGMA main.wal_checkpoint(PASSIVE)").fetchall()
    store.scrub()
