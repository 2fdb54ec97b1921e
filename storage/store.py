"""Every table of a data folder, over one connection."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from storage.database import check_soundness, open_database
from storage.privacy.erasure import Erasure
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
from storage.tables.replies import Attachments, Drafts, FollowUps, Fragments, Replies
from storage.tables.table import KeyValueTable
from storage.tables.threads import Pings, Threads
from storage.tables.vectors import Vectors


class Store:
    """Everything in one data folder, over one connection."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = database = open_database(folder)
        self.departments = Departments(database)
        self.members = Members(database)
        self.history = History(database)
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

    def savepoint(self) -> AbstractContextManager[object]:
        """Starts a part of a transaction that can fail alone."""
        return self.database.atomic()

    def scrub(self) -> None:
        """Empties the write-ahead log, which holds earlier states of rows. Skipped while another process reads."""
        (patience,) = self.database.execute("PRAGMA busy_timeout").fetchone()
        self.database.execute("PRAGMA busy_timeout = 0")
        try:
            self.database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        finally:
            self.database.execute(f"PRAGMA busy_timeout = {patience}")

    def check_soundness(self) -> None:
        check_soundness(self.database.conn)

    def close(self) -> None:
        self.database.close()
