"""Puts a backup in place, without undoing what people and moderators have since refused or taken back."""

import json
import os
import shutil
import sqlite3
import tempfile
import zipfile
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from engines.errors import CareRelayError
from storage import database
from storage.backups import COPIED_FOLDERS, FOLDER, MANIFEST, UNREADABLE
from storage.lineage import Lineage, lineage_of, start_branch
from storage.locks import exclusively
from storage.privacy.carry_over import alerts_gone, carry_over, people_gone
from storage.privacy.erasure_log import ErasureLog
from storage.store import Store, draft_for, has_data
from storage.tables.table import UNCONFIRMED_RESTORE

RESTORED_THREADS = "restored threads"
"""The note that asks the bot to catch up with a restore. It lists the threads whose messages erasure has blanked."""

# For when no later database can say how far its ids had got. The gap grows, so that two restores get different ids.
ID_GAP = 1_000_000
IDS_A_SECOND = 10

_SWAPPED = (*(database.FILE_NAME + ending for ending in ("", "-wal", "-shm")), *COPIED_FOLDERS)


class Size(NamedTuple):
    members: int
    questions: int


class Restored(NamedTuple):
    erased_again: int
    is_checked: bool
    """Whether the data that it replaced could say what had happened since. If not, pings and training are held."""
    made_at: datetime
    before: Size | None
    """None if there was no database, or a damaged one."""
    after: Size
    replaced: Path | None
    """The folder that now has the data that was here. It can be restored as a backup can."""


class _Current(NamedTuple):
    """A sound database of the backup's own family, which the restore replaces."""

    path: Path
    is_descendant: bool
    is_confirmed: bool


def restore(path: Path, folder: Path, now: datetime) -> Restored:
    """Puts a backup in place of a data folder. It makes no folder until the backup has been checked."""
    state = "Nothing was changed."
    try:
        if has_data(folder):
            # A draft that a crash leaves there goes with the old backups.
            (folder / FOLDER).mkdir(exist_ok=True)
        with draft_for(folder / FOLDER) as draft, ExitStack() as locks:
            made_at = _unpack_checked(path, draft)
            for name in ("serve", "worker", "train"):
                refusal = f"`carerelay {name}` is using {folder}. Stop it first."
                locks.enter_context(exclusively(folder / f"{name}.lock", refusal))
            before = _size_in(folder)
            with closing(Store(draft)) as store:
                erased_again, is_checked = _reconcile(store, folder, made_at, now)
                after = _size_of(store)
            state = f"The backup may be only partly in place, and any data that was here is still within {folder}."
            return Restored(erased_again, is_checked, made_at, before, after, _swap(draft, folder, now))
    except KeyboardInterrupt:
        raise CareRelayError(f"Interrupted. {state} Run the same restore again to finish.") from None


def _size_of(store: Store) -> Size:
    return Size(store.members.count(), store.history.count())


def _size_in(folder: Path) -> Size | None:
    if has_data(folder):
        with suppress(CareRelayError, sqlite3.DatabaseError, ValueError), closing(Store(folder)) as store:
            store.check_soundness()
            return _size_of(store)
    return None


def _unpack_checked(path: Path, folder: Path) -> datetime:
    try:
        if path.is_dir():
            made_at = datetime.fromisoformat(json.loads((path / MANIFEST).read_bytes())["made_at"])
            shutil.copytree(path, folder, ignore=shutil.ignore_patterns(folder.name), dirs_exist_ok=True)
        else:
            with zipfile.ZipFile(path) as archive:
                made_at = datetime.fromisoformat(json.loads(archive.read(MANIFEST))["made_at"])
                archive.getinfo(database.FILE_NAME)
                archive.extractall(folder)  # which checks each file's CRC
        with closing(sqlite3.connect(folder / database.FILE_NAME)) as connection:
            database.check_soundness(connection)
            connection.execute("SELECT count(*) FROM questions")
    except (OSError, *UNREADABLE) as error:
        raise CareRelayError(f"{path} is not a sound CareRelay backup ({error}). Nothing was changed.") from error
    return made_at


def _reconcile(store: Store, folder: Path, made_at: datetime, now: datetime) -> tuple[int, bool]:
    """Applies to an unpacked backup whatever the data folder can still say of the time since.

    Returns how many people were erased again, and whether the folder could say everything.
    """
    backup = lineage_of(store)
    current = _current_database(folder, backup)
    is_descendant = bool(current and current.is_descendant)
    log = ErasureLog(folder)
    is_checked = bool(current and is_descendant and current.is_confirmed and log.is_whole())
    erased = store.erasure.log.merge(log) | store.erasure.log.since(made_at)
    if current:
        store.database.execute("ATTACH ? AS current", [str(current.path)])
    with store.transaction():
        seconds = int(abs((now - made_at).total_seconds()))
        _reserve_ids(store, gap=0 if is_descendant else ID_GAP + IDS_A_SECOND * seconds)
        if current:
            carry_over(store.database, is_descendant)
        repeated = store.erasure.repeat(erased, people_gone(store.database) if is_descendant else [], now)
        for alert in alerts_gone(store.database) if is_descendant else ():
            store.erasure.erase_alert(alert)
        store.erasure.take_back_doubts()
        store.database.execute("DELETE FROM login_tokens")
        # Some may have been used since. Listing them makes new ones.
        store.database.execute("UPDATE members SET invitation = NULL")
        _set_hold(store, None if is_checked else made_at)
        store.notes.set(RESTORED_THREADS, sorted(repeated.threads.union(store.notes.get(RESTORED_THREADS) or [])))
        start_branch(store, backup, now)
    return repeated.people, is_checked


def _current_database(folder: Path, backup: Lineage) -> _Current | None:
    if not has_data(folder):
        return None
    with suppress(CareRelayError, sqlite3.DatabaseError, ValueError), closing(Store(folder)) as store:
        store.check_soundness()
        if (lineage := lineage_of(store)).born == backup.born:
            is_confirmed = not store.notes.get(UNCONFIRMED_RESTORE)
            return _Current(folder / database.FILE_NAME, lineage.descends_from(backup), is_confirmed)
    return None


def _reserve_ids(store: Store, gap: int) -> None:
    """Skips ids. Buttons carry those from after the backup, and using one again could misplace an answer."""
    store.database.execute(
        """INSERT INTO main.sqlite_sequence SELECT name, 0 FROM main.sqlite_master
           WHERE sql LIKE '%AUTOINCREMENT%' AND type = 'table'
               AND name NOT IN (SELECT name FROM main.sqlite_sequence)"""
    )
    store.database.execute("UPDATE main.sqlite_sequence SET seq = seq + ?", [gap])


def _set_hold(store: Store, unknown_since: datetime | None) -> None:
    """Holds pings and training, or lifts the hold of a backup that was made before a moderator had confirmed."""
    # Moderators must get a new message, since an edit of an earlier one would notify nobody.
    store.database.execute("DELETE FROM outbox WHERE kind = 'restored'")
    if unknown_since:
        store.notes.set(UNCONFIRMED_RESTORE, store.notes.get(UNCONFIRMED_RESTORE) or unknown_since.isoformat())
    else:
        store.notes.remove(UNCONFIRMED_RESTORE)


def _swap(draft: Path, folder: Path, now: datetime) -> Path | None:
    """Moves the folder's data in among its backups, and the draft's into its place. Returns where any data went."""
    # The log goes first: whichever database a crash leaves here, it must not be without its erasures.
    ErasureLog(draft).path.replace(ErasureLog(folder).path)
    aside = None
    if any((folder / name).exists() for name in _SWAPPED):
        (folder / FOLDER).mkdir(exist_ok=True)
        aside = Path(tempfile.mkdtemp(prefix=f"before-restore-{now:%Y%m%d-%H%M%S}-", dir=folder / FOLDER))
        (aside / MANIFEST).write_text(json.dumps({"made_at": now.isoformat()}))
        _move_data(folder, aside)
        # It is removed with the backups of the same age.
        os.utime(aside, (now.timestamp(), now.timestamp()))
    _move_data(draft, folder)
    return aside


def _move_data(source: Path, target: Path) -> None:
    for name in _SWAPPED:
        with suppress(FileNotFoundError):
            (source / name).replace(target / name)
