"""Puts a backup in place, without undoing what people and moderators have since refused or taken back."""

import json
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from engines.errors import CareRelayError
from storage import database
from storage.backups import COPIED_FOLDERS, FOLDER, MANIFEST
from storage.privacy.erasure_log import ErasureLog
from storage.store import Store
from storage.tables.table import UNCONFIRMED_RESTORE

# For when the newer database cannot say how far its ids had got.
ID_GAP = 1_000_000

_WITHDRAWN = "(SELECT id FROM current.threads WHERE state = 'withdrawn')"
_TAKEN_DOWN = "(SELECT id FROM current.replies WHERE retracted)"
_TAKEN_OUT_BY_DELETING = ("fragments", "follow_ups", "attachments", "drafts")
_NEWER = "id NOT IN (SELECT id FROM main.outbox) AND message NOT NULL"
_CARRY_OVER = (
    "UPDATE people SET consent = 0 WHERE id IN (SELECT id FROM current.people WHERE NOT consent)",
    "UPDATE people SET moderator = 0 WHERE id IN (SELECT id FROM current.people WHERE NOT moderator)",
    """UPDATE members SET revoked = 1 WHERE EXISTS (SELECT 1 FROM current.members AS now
       WHERE now.revoked AND (now.id = members.id OR now.telegram_id = members.telegram_id))""",
    "INSERT OR IGNORE INTO bans SELECT person FROM current.bans",
    f"UPDATE threads SET state = 'withdrawn', needs_doctor = 0 WHERE id IN {_WITHDRAWN}",
    f"UPDATE pings SET state = 'closed' WHERE state = 'open' AND thread IN {_WITHDRAWN}",
    f"""DELETE FROM answers WHERE (question, id) IN (SELECT question, CAST(replies.id AS TEXT)
        FROM replies JOIN threads ON threads.id = thread WHERE replies.id IN {_TAKEN_DOWN})""",
    f"""UPDATE replies SET retracted = 1, text = '', formatting = '[]', score = NULL, report = NULL
        WHERE id IN {_TAKEN_DOWN}""",
    # What an asker has taken out of a question.
    """UPDATE questions SET text = now.text FROM current.questions AS now
       WHERE now.id = questions.id AND questions.id IN (
           SELECT question FROM threads JOIN fragments ON thread = threads.id
           WHERE fragments.id NOT IN (SELECT id FROM current.fragments))""",
    *(f"DELETE FROM {table} WHERE id NOT IN (SELECT id FROM current.{table})" for table in _TAKEN_OUT_BY_DELETING),
    """UPDATE direct_messages SET taken_back = 1, text = '', formatting = '[]'
       WHERE id IN (SELECT id FROM current.direct_messages WHERE taken_back)""",
    "UPDATE library SET state = 'retired' WHERE id IN (SELECT id FROM current.library WHERE state = 'retired')",
    "UPDATE people SET suspended = 1 WHERE id IN (SELECT id FROM current.people WHERE suspended)",
    "UPDATE models SET state = 'rolled-back' WHERE id IN (SELECT id FROM current.models WHERE state = 'rolled-back')",
    # The chats are as they are now. What has left the outbox since was blanked or dropped, and must not go out again.
    "DELETE FROM outbox WHERE id NOT IN (SELECT id FROM current.outbox)",
    """UPDATE outbox SET message = now.message, digest = now.digest, edit_only = now.edit_only,
           body = iif(now.edit_only OR now.digest = outbox.digest, now.body, NULL)
       FROM current.outbox AS now WHERE now.id = outbox.id AND now.chat = outbox.chat""",
    # Later messages are about things that the backup lacks. They are tracked, so that erasure still finds them.
    f"""INSERT INTO outbox
            (id, chat, kind, subject, serial, part, body, digest, edit_only, message, failed, attempts, timeouts)
        SELECT id, chat, iif(kind IN ('erased', 'media'), kind, 'orphan'), 0, id, 0, iif(edit_only, body, NULL), digest,
               edit_only, message, 0, 0, 0 FROM current.outbox WHERE {_NEWER}""",
    """INSERT OR IGNORE INTO mentions SELECT * FROM (
           SELECT post, source FROM current.mentions
           UNION SELECT post, 'person:' || asker FROM current.mentions
               JOIN current.threads ON source = 'question:' || question
           UNION SELECT post, 'person:' || person FROM current.mentions JOIN current.alerts ON source = 'alert:' || id
               WHERE person NOT NULL
           UNION SELECT outbox.id, 'person:' || asker FROM current.outbox JOIN current.threads ON threads.id = thread
               WHERE thread NOT IN (SELECT id FROM main.threads)
       ) WHERE post IN (SELECT id FROM main.outbox)""",
    """UPDATE main.sqlite_sequence AS own SET seq = max(seq, coalesce(
           (SELECT seq FROM current.sqlite_sequence WHERE name = own.name), 0))""",
)


class Restored(NamedTuple):
    erased_again: int
    is_checked: bool
    """Whether the data that it replaced could say what had happened since. If not, pings and training are held."""


def restore(path: Path, folder: Path, now: datetime) -> Restored:
    """Puts a backup in place of a data folder that nothing is using."""
    (aside := folder / FOLDER / f"before-restore-{now:%Y%m%d-%H%M%S-%f}").parent.mkdir(exist_ok=True)
    log = ErasureLog(folder)
    with tempfile.TemporaryDirectory(dir=aside.parent) as scratch:
        made_at = _unpack_checked(path, draft := Path(scratch))
        with closing(Store(draft)) as store:
            store.erasure.log.merge(log)
            has_successor = _is_successor(folder, store)
            _reserve_ids(store, gap=0 if has_successor else ID_GAP)
            erased = _carry_over(store, folder) if has_successor else 0
            is_checked = has_successor and log.is_whole()
            with store.transaction():
                erased += store.erasure.repeat_since(made_at)
                store.database.execute("DELETE FROM login_tokens")
                # Some may have been used since. Listing them makes new ones.
                store.database.execute("UPDATE members SET invitation = NULL")
                if not is_checked:
                    store.notes.set(UNCONFIRMED_RESTORE, made_at.isoformat())
        aside.mkdir()
        names = [*(database.FILE_NAME + ending for ending in ("", "-wal", "-shm")), *COPIED_FOLDERS]
        for source, target in ((folder, aside), (draft, folder)):
            for name in names:
                with suppress(FileNotFoundError):
                    (source / name).replace(target / name)
        (draft / log.path.name).replace(log.path)
    return Restored(erased, is_checked)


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


def _is_successor(folder: Path, backup: Store) -> bool:
    """Returns whether the folder holds a sound, later state of the same database, which nothing has left in doubt."""
    if not (folder / database.FILE_NAME).exists():
        return False
    try:
        with closing(Store(folder)) as current:
            current.check_soundness()
            (born, updates), (backup_born, backup_updates) = _lineage(current), _lineage(backup)
            return born == backup_born and updates >= backup_updates and not current.notes.get(UNCONFIRMED_RESTORE)
    except (CareRelayError, sqlite3.DatabaseError):
        return False


def _lineage(store: Store) -> tuple[str, int]:
    """Returns the moment at which the database was first made, and how many updates it has ever taken."""
    (born,) = store.database.execute("SELECT min(applied_at) FROM _sqlite_migrations").fetchone()
    (updates,) = store.database.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'inbox'").fetchone()
    return born, updates


def _reserve_ids(store: Store, gap: int) -> None:
    """Skips ids. Buttons carry those from after the backup, and using one again could misplace an answer."""
    store.database.execute(
        """INSERT INTO sqlite_sequence SELECT name, 0 FROM sqlite_master
           WHERE sql LIKE '%AUTOINCREMENT%' AND type = 'table' AND name NOT IN (SELECT name FROM sqlite_sequence)"""
    )
    store.database.execute("UPDATE sqlite_sequence SET seq = seq + ?", [gap])
    store.database.commit()


def _carry_over(store: Store, folder: Path) -> int:
    """Applies what has been refused or taken back since the backup. Returns how many people were erased again."""
    store.database.execute("ATTACH ? AS current", [str(folder / database.FILE_NAME)])
    with store.transaction():
        gone = [id for (id,) in store.database.execute("SELECT id FROM people EXCEPT SELECT id FROM current.people")]
        for statement in _CARRY_OVER:
            store.database.execute(statement)
        for person in gone:
            store.erasure.erase_person(person)
    store.database.execute("DETACH current")
    return len(gone)
