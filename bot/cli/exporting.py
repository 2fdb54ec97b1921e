"""The `export` command."""

import gzip
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, cast

from bot.cli.importing import counted
from bot.settings import load_settings
from engines.errors import CareRelayError
from engines.progress import console
from storage.exporting import write_community
from storage.importers.entries import KINDS
from storage.store import Store


def export_community(path: Path) -> None:
    if path.suffix.lower() in (".csv", ".xlsx", ".db"):
        raise CareRelayError(f"{path}: an export is JSON Lines. Give it a name that ends in .jsonl or .jsonl.gz.")
    try:
        with closing(Store(load_settings().data)) as store, _output(path) as output:
            counts = write_community(store, output)
    except OSError as error:
        raise CareRelayError(f"{path}: {error.strerror or error}") from error
    console.print(f"Exported {counted({kind: counts[kind] for kind in KINDS})}.", markup=False)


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
