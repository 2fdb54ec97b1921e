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
from storage.privacy import erasure_log
from storage.store import Store
from storage.tables.outbox import Body

FOLDER = "backups"
MANIFEST = "backup.json"
_FOLDERS = ("models", "lexicon")
_WITHDRAWN = "(SELECT id FROM current.threads WHERE state = 'withdrawn')"
_TAKEN_DOWN = "(SELECT id FROM current.replies WHERE retracted)"
# What people and moderators have refused or taken back since the backup must stay so.
_CARRY_OVER = (
    "UPDATE people SET consent = 0 WHERE id IN (SELECT id FROM current.people WHERE NOT consent)",
    "UPDATE people SET moderator = 0 WHERE id IN (SELECT id FROM current.people WHERE NOT moderator)",
    "UPDATE members SET revoked = 1 WHERE id IN (SELECT id FROM current.members WHERE revoked)",
    "INSERT OR IGNORE INTO bans SELECT person FROM current.bans",
    f"UPDATE threads SET state = 'withdrawn', needs_doctor = 0 WHERE id IN {_WITHDRAWN}",
    f"UPDATE pings SET state = 'released' WHERE state = 'open' AND thread IN {_WITHDRAWN}",
    f"UPDATE outbox SET body = NULL WHERE thread IN {_WITHDRAWN} OR (kind = 'answer' AND subject IN {_TAKEN_DOWN})",
    f"""DELETE FROM answers WHERE (question, id) IN (SELECT question, CAST(replies.id AS TEXT)
        FROM replies JOIN threads ON threads.id = thread WHERE replies.id IN {_TAKEN_DOWN})""",
    f"""UPDATE replies SET retracted = 1, text = '', formatting = '[]', score = NULL, report = NULL
        WHERE id IN {_TAKEN_DOWN}""",
    "UPDATE models SET state = 'rolled-back' WHERE id IN (SELECT id FROM current.models WHERE state = 'rolled-back')",
    """UPDATE main.sqlite_sequence AS own SET seq = max(seq, coalesce(
           (SELECT seq FROM current.sqlite_sequence WHERE name = own.name), 0))""",
)
# A backup outlives the two days for which a doubtful message may be kept.
_LEAVE_OUT = "PRAGMA secure_delete = ON; DELETE FROM doubts; DELETE FROM outbox WHERE kind = 'doubt';"
# For when the newer database cannot say how far its ids had got.
ID_GAP = 1_000_000


def back_up(store: Store, now: datetime, target: Path | None = None) -> Path:
    """Writes a backup, and returns its path. Safe while the bot is serving. The file appears whole or not at all."""
    folder = store.folder / FOLDER
    target = target or folder / f"carerelay-{now:%Y%m%d-%H%M%S}.zip"
    if target.resolve().parent == store.folder.resolve():
        raise CareRelayError(f"{target} is among the bot's own files. Choose another folder.")
    if target.exists() and not _is_a_backup(target):
        raise CareRelayError(f"{target} exists, and is not a backup. Choose another name.")
    blank = not (store.members.count() or store.history.count() or store.notes.get("bot username"))
    if blank and target.exists() and not _is_of_a_blank_folder(target):
        raise CareRelayError(f"{store.folder} is empty, so the backup {target} is kept. Check CARERELAY_DATA.")
    try:
        folder.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as here, tempfile.TemporaryDirectory(dir=target.parent) as there:
            with closing(sqlite3.connect(copy := Path(here) / database.FILE_NAME)) as connection:
                store.database.conn.backup(connection)
                connection.executescript(_LEAVE_OUT)
                database.check_soundness(connection)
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
        raise CareRelayError(f"Cannot write {target}: {getattr(error, 'strerror', None) or error}.") from error
    return target


def _is_a_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, MANIFEST).exists()


def _is_of_a_blank_folder(backup: Path) -> bool:
    with suppress(ValueError, zipfile.BadZipFile, zlib.error):
        return bool(json.loads(zipfile.Path(backup, MANIFEST).read_bytes()).get("blank"))
    return False


def _other_files(folder: Path) -> Iterator[Path]:
    yield folder / erasure_log.FILE_NAME
    for name in _FOLDERS:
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


def restore(path: Path, folder: Path, now: datetime, blank: Body) -> int:
    """Puts a backup in place of a data folder that nothing is using. Returns how many people were erased again."""
    (aside := folder / FOLDER / f"before-restore-{now:%Y%m%d-%H%M%S-%f}").parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=aside.parent) as scratch:
        made_at = _unpack_checked(path, draft := Path(scratch))
        with closing(Store(draft)) as store:
            if (current := folder / erasure_log.FILE_NAME).exists():
                with store.erasure.log.path.open("a") as merged:
                    merged.write(current.read_text())
            _reconcile(store, folder / database.FILE_NAME)
            with store.transaction():
                erased = store.erasure.repeat_since(made_at, store.erasure.log.read(), blank)
                store.database.execute("DELETE FROM login_tokens")
                # Some may have been used since. Listing them makes new ones.
                store.database.execute("UPDATE members SET invitation = NULL")
        aside.mkdir()
        names = [*(database.FILE_NAME + ending for ending in ("", "-wal", "-shm")), *_FOLDERS]
        for source, target in ((folder, aside), (draft, folder)):
            for name in names:
                with suppress(FileNotFoundError):
                    (source / name).replace(target / name)
        with suppress(FileNotFoundError):
            (draft / erasure_log.FILE_NAME).replace(folder / erasure_log.FILE_NAME)
    return erased


def _unpack_checked(path: Path, folder: Path) -> datetime:
    try:
        with zipfile.ZipFile(path) as archive:
            made_at = datetime.fromisoformat(json.loads(archive.read(MANIFEST))["made_at"])
            archive.getinfo(database.FILE_NAME)
            archive.extractall(folder)  # which checks each file's CRC
        with closing(sqlite3.connect(folder / database.FILE_NAME)) as connection:
            database.check_soundness(connection)
            connection.execute("SELECT count(*) FROM questions")
    except (OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error, sqlite3.Error) as error:
        raise CareRelayError(f"{path} is not a sound CareRelay backup ({error}). Nothing was changed.") from error
    return made_at


def _reconcile(store: Store, current: Path) -> None:
    """Buttons in Telegram carry ids from after the backup. If those were used again, an answer could go astray."""
    store.database.execute(
        """INSERT INTO sqlite_sequence SELECT name, 0 FROM sqlite_master
           WHERE sql LIKE '%AUTOINCREMENT%' AND type = 'table' AND name NOT IN (SELECT name FROM sqlite_sequence)"""
    )
    try:
        # A database that is missing or cannot be read is the usual reason to restore.
        store.database.execute("ATTACH ? AS current", [str(current) if current.exists() else ":memory:"])
        with store.transaction():
            for statement in _CARRY_OVER:
                store.database.execute(statement)
    except sqlite3.DatabaseError:
        store.database.execute("UPDATE main.sqlite_sequence SET seq = seq + ?", [ID_GAP])
    with suppress(sqlite3.DatabaseError):
        store.database.execute("DETACH current")
