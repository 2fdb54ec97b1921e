"""Every table of a data folder, over one connection."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from engines.errors import CareRelayError
from storage.database import FILE_NAME, OPENING_LOCK, check_soundness, open_database
from storage.locks import exclusively
from storage.privacy.erasure import Erasure
from storage.privacy.erasure_log import ErasureLog
from storage.tables.accounts import Accounts, Applications, GroupChats
from storage.tables.alerts import Alerts, Doubts, SystemEvents
from storage.tables.history import History
from storage.tables.inbox import Inbox
from storage.tables.library import Library
from storage.tables.members import Departments, Members
from storage.tables.messages import DirectMessages, HandledMessages
from storage.tables.models import Models, Runs
from storage.tables.moderation import LoginTokens, ModeratorActions
from storage.tables.outbox import Outbox
from storage.tables.question_index import QuestionIndex
from storage.tables.replies import Attachments, Drafts, FollowUps, Fragments, Replies
from storage.tables.table import KeyValueTable
from storage.tables.threads import Pings, Threads
from storage.tables.vectors import Vectors
from storage.write_ahead_log import LONG_BYTES, WriteAheadLog


class Store:
    """Everything in one data folder, over one connection."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = database = open_database(folder)
        self._log = WriteAheadLog(folder / FILE_NAME)
        self.departments = Departments(database)
        self.members = Members(database)
        self.history = History(database)
        self.question_index = QuestionIndex(database)
        self.vectors = Vectors(database)
        self.people = Accounts(database)
        self.groups = GroupChats(database)
        self.applications = Applications(database)
        self.moderator_actions = ModeratorActions(database)
        self.threads = Threads(database)
        self.pings = Pings(database)
        self.replies = Replies(database)
        self.follow_ups = FollowUps(database)
        self.fragments = Fragments(database)
        self.attachments = Attachments(database)
        self.login_tokens = LoginTokens(database)
        self.preferences = KeyValueTable(database, "preferences")
        self.notes = KeyValueTable(database, "notes")
        self.erasure = Erasure(database, folder)
        self.direct_messages = DirectMessages(database)
        self.handled_messages = HandledMessages(database)
        self.library = Library(database)
        self.drafts = Drafts(database)
        self.alerts = Alerts(database)
        self.doubts = Doubts(database)
        self.events = SystemEvents(database)
        self.inbox = Inbox(database)
        self.outbox = Outbox(database)
        self.models = Models(database, folder / "models")
        self.runs = Runs(database)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        # IMMEDIATE waits for another process's write. A read that is upgraded later would fail at once instead.
        self.database.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.database.commit()
        finally:
            self.database.rollback()
        # In place of SQLite's automatic checkpoint.
        if self._log.size() > LONG_BYTES:
            self._log.empty()

    def savepoint(self) -> AbstractContextManager[object]:
        """Starts a part of a transaction that can fail alone."""
        return self.database.atomic()

    def scrub(self) -> None:
        """Empties the write-ahead log, which holds earlier states of rows. Skipped while another connection is busy."""
        self._log.empty()

    def rebuild(self) -> None:
        """Writes the whole database afresh, which holds up other writers meanwhile.

        `secure_delete` overwrites a row, but not the copy that SQLite may leave behind when it moves one between pages.
        """
        self.database.execute("VACUUM")
        self.scrub()

    def check_soundness(self) -> None:
        check_soundness(self.database.conn)

    def close(self) -> None:
        self.database.close()


def has_data(folder: Path) -> bool:
    """Returns whether the folder holds a database. One that cannot be looked into is an error, not an empty one."""
    try:
        (folder / FILE_NAME).stat()
    except FileNotFoundError:
        return False
    return True


@contextmanager
def existing_store(folder: Path, verb: str) -> Iterator[Store]:
    """Opens a data folder, or refuses if there is none. `verb` says what there would be nothing to do."""
    if not has_data(folder):
        raise CareRelayError(f"There is nothing to {verb} in {folder.absolute()}. Check CARERELAY_DATA.")
    with closing(Store(folder)) as store:
        yield store


@contextmanager
def store_for_reading(folder: Path) -> Iterator[Store]:
    """Opens a data folder. If there is none, it gives an empty store that leaves nothing behind."""
    if has_data(folder):
        with closing(Store(folder)) as store:
            yield store
    else:
        with tempfile.TemporaryDirectory(prefix="carerelay-") as scratch, closing(Store(Path(scratch))) as store:
            yield store


@contextmanager
def store_for_writing(folder: Path) -> Iterator[Store]:
    """Opens a data folder. If there is none, it gives a draft, which becomes the folder unless the block fails."""
    if has_data(folder):
        with closing(Store(folder)) as store:
            yield store
        return
    with draft_for(folder) as draft:
        with suppress(FileNotFoundError):
            shutil.copy(ErasureLog(folder).path, draft)
        with closing(Store(draft)) as store:
            yield store
        with exclusively(folder / OPENING_LOCK, "", patience=-1):
            if has_data(folder):
                raise CareRelayError(f"Another command started {folder} meanwhile. Nothing was written: try again.")
            folder.chmod(0o700)
            with suppress(FileNotFoundError):
                ErasureLog(draft).path.replace(ErasureLog(folder).path)
            (draft / FILE_NAME).replace(folder / FILE_NAME)


@contextmanager
def draft_for(folder: Path) -> Iterator[Path]:
    """Gives a scratch folder on the same disk as `folder`, which need not exist and is not made."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    with tempfile.TemporaryDirectory(prefix=".carerelay-", dir=nearest) as scratch:
        yield Path(scratch)
