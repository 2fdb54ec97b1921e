"""A backup is one zip: the database, the models, the operator's lexicon, and the list of erasures."""

import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

from engines.errors import CareRelayError
from storage import database
from storage.lineage import birth_of
from storage.privacy import erasure_log
from storage.store import Store

FOLDER = "backups"
MANIFEST = "backup.json"
COPIED_FOLDERS = ("models", "lexicon")
UNREADABLE = (KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error, sqlite3.Error)
"""What reading a damaged backup may raise."""
# A backup outlives the two days for which a doubtful message may be kept, and the moment for which group talk may.
# It keeps only where moderators' copies of a doubt are, so that a restore can blank them. VACUUM leaves no stray bytes.
_LEAVE_OUT = """
    DELETE FROM doubts;
    UPDATE outbox SET body = NULL WHERE kind = 'doubt' AND id IN (SELECT post FROM mentions);
    UPDATE OR REPLACE mentions SET source = 'person:None' WHERE post IN (SELECT id FROM outbox WHERE kind = 'doubt');
    DELETE FROM inbox WHERE payload NOT NULL;
    VACUUM;
"""


def back_up(store: Store, now: datetime, target: Path | None = None) -> Path:
    """Writes a backup, and returns its path. Safe while the bot is serving. The file appears whole or not at all."""
    folder = store.folder / FOLDER
    if target is None or target.is_dir():
        target = (target or folder) / f"carerelay-{now:%Y%m%d-%H%M%S}.zip"
    if target.resolve().parent == store.folder.resolve():
        raise CareRelayError(f"{target} is among the bot's own files. Choose another folder.")
    if target.exists() and not _is_a_backup(target):
        raise CareRelayError(f"{target} exists, and is not a backup. Choose another name.")
    blank = not (store.members.count() or store.history.count() or store.notes.get("bot username"))
    try:
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as here, tempfile.TemporaryDirectory(dir=target.parent) as there:
            if target.exists():
                _check_replaceable(target, store, Path(here))
            with closing(sqlite3.connect(copy := Path(here) / database.FILE_NAME)) as connection:
                store.database.conn.backup(connection)
                database.check_soundness(connection)
                connection.executescript(_LEAVE_OUT)
            with zipfile.ZipFile(draft := Path(there) / "draft", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(MANIFEST, json.dumps({"made_at": now.isoformat(), "blank": blank}))
                archive.write(copy, copy.name)
                for path in _other_files(store.folder):
                    with suppress(FileNotFoundError):  # a model that was retired a moment ago
                        archive.write(path, path.relative_to(store.folder))
            draft.chmod(0o600)
            # Its age is told by this, and the machine's clock may be wrong.
            os.utime(draft, (now.timestamp(), now.timestamp()))
            draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        if database.is_damaged(error):
            raise CareRelayError(f"No backup was written. {database.explain(error)}") from error
        raise CareRelayError(f"Cannot write {target}: {getattr(error, 'strerror', None) or error}.") from error
    return target


def _is_a_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, MANIFEST).exists()


def _check_replaceable(backup: Path, store: Store, scratch: Path) -> None:
    """Refuses a backup unless it is of this community, or of a data folder that was never used."""
    try:
        with zipfile.ZipFile(backup) as archive:
            if json.loads(archive.read(MANIFEST)).get("blank"):
                return
            copy = Path(archive.extract(database.FILE_NAME, scratch))
        with closing(sqlite3.connect(copy)) as connection:
            born = birth_of(connection)
        copy.unlink()
    except UNREADABLE as error:
        raise CareRelayError(f"{backup} is a backup that cannot be read. Remove it, or choose another name.") from error
    if born != birth_of(store.database.conn):
        raise CareRelayError(
            f"{backup} is a backup of another community than the one in {store.folder.absolute()}, so it is kept. "
            "Check CARERELAY_DATA, or choose another name."
        )


def _other_files(folder: Path) -> Iterator[Path]:
    yield folder / erasure_log.FILE_NAME
    for name in COPIED_FOLDERS:
        yield from (path for path in (folder / name).rglob("*") if path.is_file())


def remove_older(folder: Path, moment: datetime, now: datetime | None = None) -> None:
    """Deletes old backups.

    The newest backup stays however old it is, since it is only that old when the later ones have failed. One that a
    wrong clock dated well after `now` is counted from now, or it would outstay every erasure.
    """
    made = {path: path.lstat().st_mtime for path in (folder / FOLDER).glob("*")}
    for path in made:
        if now and made[path] > (now + timedelta(days=1)).timestamp():
            made[path] = now.timestamp()
            os.utime(path, (made[path], made[path]), follow_symlinks=False)
    newest = max((path for path in made if path.match("carerelay-*.zip")), key=made.__getitem__, default=None)
    for path in made:
        if path != newest and made[path] < moment.timestamp():
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
