"""Imports a community's files: all are read and checked first, and only then written, in one short transaction."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engines.errors import CareRelayError
from storage.database import is_unavailable
from storage.importers.csv_file import read_csv
from storage.importers.dates import Calendar, zone_named
from storage.importers.files import opened
from storage.importers.formats import format_of
from storage.importers.json_lines import read_json_lines
from storage.importers.merging import merge
from storage.importers.reply_chains import ReplyChains
from storage.importers.report import ImportReport
from storage.importers.staging import departments_listed, departments_named, stage, staging_area
from storage.importers.tables import read_tables
from storage.importers.telegram_export import read_telegram_export
from storage.importers.workbook import read_workbook
from storage.store import Store


class _DryRunEnded(Exception):
    pass


def import_files(
    store: Store,
    paths: Sequence[Path],
    dry_run: bool = False,
    day_first: bool | None = None,
    time_zone: str | None = None,
) -> ImportReport:
    """Commits all of the files or none of them."""
    report = ImportReport()
    calendar = Calendar(day_first, zone_named(time_zone))
    try:
        with staging_area(store.database.conn):
            _read(store, paths, calendar, report)
            _write(store, report, dry_run)
    except sqlite3.OperationalError as error:
        if not is_unavailable(error):
            raise
        raise CareRelayError(f"Nothing was imported: {error}. Check the disk's free space, and try again.") from error
    finally:
        # Even rows that were rolled back may have reached the write-ahead log.
        store.scrub()
    return report


def _read(store: Store, paths: Sequence[Path], calendar: Calendar, report: ImportReport) -> None:
    connection = store.database.conn
    chains = ReplyChains(connection)
    for path in paths:
        with opened(path, store.folder) as stream:
            match format_of(stream, path):
                case "json-lines":
                    stage(connection, read_json_lines(stream, path, calendar))
                case "csv":
                    stage(connection, read_tables([read_csv(stream, path)], path, calendar, report))
                case "xlsx":
                    stage(connection, read_tables(read_workbook(stream, path, report), path, calendar, report))
                case "telegram-export":
                    chains.add(read_telegram_export(stream, path, calendar, report))
    chains.stage_threads(report)
    report.departments = departments_listed(connection)
    report.departments_named = departments_named(connection)
    connection.commit()


def _write(store: Store, report: ImportReport, dry_run: bool) -> None:
    with suppress(_DryRunEnded):
        with store.transaction():
            erased_ids = merge(store, report)
            if dry_run:
                raise _DryRunEnded
        # A history that is imported later names them by this id alone.
        for id, erased_at in erased_ids.items():
            store.erasure.log.record("member", id, erased_at)
