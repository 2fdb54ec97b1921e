"""The `export` command."""

import gzip
import os
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, cast

from bot.cli.importing import counted, counted_records
from bot.settings import load_settings
from engines.errors import CareRelayError
from engines.progress import console
from storage.exporting import OPENING, is_empty, write_community
from storage.library_sheet import write_csv, write_workbook
from storage.lineage import birth_of
from storage.store import Store, existing_store

_SHEET_WRITERS = {".csv": write_csv, ".xlsx": write_workbook}


def export_community(path: Path, force: bool = False) -> None:
    """Writes the community file. Without `force` it replaces only this community's own earlier export."""
    if path.suffix.lower() in (".csv", ".xlsx", ".db"):
        raise CareRelayError(
            f"{path}: an export is JSON Lines. Give it a name that ends in .jsonl or .jsonl.gz, "
            "or add --library for a spreadsheet of the library."
        )
    folder = load_settings().data
    try:
        with existing_store(folder, "export") as store:
            if _holds_something(path, folder) and not force and not _is_earlier_export(path, store):
                raise CareRelayError(
                    f"{path} exists, and is not an export of the community in {folder.absolute()}. "
                    "Check CARERELAY_DATA, choose another name, or add --force."
                )
            with _output(path) as output:
                counts = write_community(store, output)
    except OSError as error:
        raise CareRelayError(f"{path}: {error.strerror or error}") from error
    console.print(f"Exported {counted_records(counts)}.", markup=False)


def export_library(path: Path, force: bool = False) -> None:
    """Writes the library as a spreadsheet. Only `force` replaces a file, since it may hold somebody's edits."""
    write = write_csv if str(path) == "-" else _SHEET_WRITERS.get(path.suffix.lower())
    if write is None:
        raise CareRelayError(f"{path}: the library is exported as a spreadsheet. End its name in .csv or .xlsx.")
    folder = load_settings().data
    try:
        with existing_store(folder, "export") as store:
            entries = store.library.published()
        if _holds_something(path, folder) and not force:
            raise CareRelayError(f"{path} exists, and may hold edits. Choose another name, or add --force.")
        with _output(path) as output:
            write(entries, output)
    except OSError as error:
        raise CareRelayError(f"{path}: {error.strerror or error}") from error
    console.print(f"Exported {counted({'faq': len(entries)})}.", markup=False)


def _holds_something(path: Path, data: Path) -> bool:
    """Returns whether writing to `path` would destroy anything. It refuses the names that the bot may use itself."""
    if str(path) == "-":
        return False
    target = path.resolve()
    if target.parent == data.resolve() and not target.name.lower().endswith((".jsonl", ".json", ".gz")):
        raise CareRelayError(f"{path} is among the bot's own files. Choose another folder.")
    return path.is_file() and path.stat().st_size > 0


def _is_earlier_export(path: Path, store: Store) -> bool:
    """Returns whether a file can be this community's export. One that is older than the database is another's."""
    opening = _first_bytes(path, len(OPENING))
    born = datetime.fromisoformat(birth_of(store.database.conn)).timestamp()
    return opening == b"" or (opening == OPENING and path.stat().st_mtime >= born and not is_empty(store))


def _first_bytes(path: Path, count: int) -> bytes | None:
    """Returns how the file begins once unpacked, or None if it cannot be unpacked."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return file.read(count)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return None


@contextmanager
def _output(path: Path) -> Iterator[IO[bytes]]:
    if str(path) == "-":
        # Its own buffer: were the pipe to close, what is left in sys.stdout's would fail again at exit.
        with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as output:
            yield output
    elif path.suffix.lower() == ".gz":
        # No name or time in the header, so that the same community gives the same bytes.
        with _whole_file(path) as file, gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
            yield cast(IO[bytes], packed)
    else:
        with _whole_file(path) as file:
            yield file


@contextmanager
def _whole_file(path: Path) -> Iterator[IO[bytes]]:
    """Opens a file that only its owner can read, and that gets its name once it is complete."""
    if path.exists() and not path.is_file():
        raise CareRelayError(f"{path}: not an ordinary file. Give a file's name, or - for standard output.")
    target = path.resolve()
    descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=".export-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)
