from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from storage.alerts import Alerts, Doubts, Events
from storage.attachments import Attachments
from storage.community import Departments, Members
from storage.conversation import Drafts, FollowUps, Fragments, Replies
from storage.database import check_soundness, open_database
from storage.erasure import Erasure
from storage.history import History
from storage.inbox import Inbox
from storage.moderation import ModeratorActions, Passes
from storage.outbox import Outbox
from storage.people import Applications, Groups, People
from storage.registry import Models, Runs
from storage.threads import Pings, Threads
from storage.values import Values
from storage.vectors import Vectors


class Store:
    """Everything in one data folder, over one connection."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = database = open_database(folder)
        self.departments = Departments(database)
        self.members = Members(database)
        self.history = History(database)
        self.vectors = Vectors(database)
        self.people = People(database)
        self.groups = Groups(database)
        self.applications = Applications(database)
        self.moderator_actions = ModeratorActions(database)
        self.threads = Threads(database)
        self.pings = Pings(database)
        self.replies = Replies(database)
        self.follow_ups = FollowUps(database)
        self.fragments = Fragments(database)
        self.attachments = Attachments(database)
        self.passes = Passes(database)
        self.preferences = Values(database, "preferences")
        self.notes = Values(database, "notes")
        self.erasure = Erasure(database, folder)
        self.drafts = Drafts(database)
        self.alerts = Alerts(database)
        self.doubts = Doubts(database)
        self.events = Events(database)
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
        """Within a transaction: a part that can fail alone."""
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
