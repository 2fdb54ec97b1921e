"""Threads from a group's messages: one that somebody else replied to is a question, and the replies are its answers."""

from collections.abc import Iterable
from sqlite3 import Connection

from storage.importers.report import ImportReport
from storage.importers.telegram_export import ExportedMessage

_STEPS = (
    # The bot's own posts are nobody's questions or answers.
    "UPDATE staged.posts SET is_speech = false WHERE (chat, id) IN (SELECT chat, message FROM main.outbox)",
    "CREATE INDEX staged.posts_by_parent ON posts (chat, parent)",
    # A reply to a topic's first message, or to one outside the export, has no parent here and so begins a chain.
    """CREATE TABLE staged.chains AS
       WITH RECURSIVE chain (chat, id, root, asker) AS (
           SELECT chat, id, id, sender FROM staged.posts post
           WHERE NOT EXISTS (SELECT 1 FROM staged.posts WHERE chat = post.chat AND id = post.parent)
               AND is_speech AND text != '' AND sender NOT NULL
               AND NOT EXISTS (SELECT 1 FROM main.threads WHERE chat = post.chat AND message = post.id)
           UNION ALL
           SELECT post.chat, post.id, root, asker
           FROM chain JOIN staged.posts post ON post.chat = chain.chat AND post.parent = chain.id
       )
       SELECT chain.*, sender FROM chain JOIN staged.posts USING (chat, id)
       WHERE is_speech AND (id = root OR sender IS NOT asker)""",
    """DELETE FROM staged.chains
       WHERE (chat, root) IN (SELECT chat, root FROM staged.chains GROUP BY chat, root HAVING count(*) = 1)""",
    """INSERT INTO staged.members (id, telegram_id, source, implied)
       SELECT lower(hex(randomblob(16))), sender, 'chat', true
       FROM staged.chains WHERE sender NOT NULL GROUP BY sender""",
    """INSERT OR REPLACE INTO staged.questions (id, author, asked_at, text, source, group_id)
       SELECT 'telegram' || chat || ':' || root, author.id, sent_at, text, 'telegram-export', chat
       FROM staged.chains CROSS JOIN staged.posts post USING (chat, id)
           JOIN staged.members author ON telegram_id = post.sender AND implied
       WHERE post.id = root ORDER BY chat, root""",
    """INSERT OR REPLACE INTO staged.answers (question, id, author, answered_at, text, voice_seconds, followed_up)
       SELECT 'telegram' || chat || ':' || root, post.id, author.id, sent_at, text, voice_seconds,
           (SELECT true FROM staged.posts WHERE chat = post.chat AND parent = post.id AND sender = asker AND is_speech)
       FROM staged.chains CROSS JOIN staged.posts post USING (chat, id)
           LEFT JOIN staged.members author ON telegram_id = post.sender AND implied
       WHERE post.id != root ORDER BY chat, root, post.id""",
)


class ReplyChains:
    """Gathers every file's messages first, so that a chain can run from one export into the next."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        columns = ", ".join(
            f"{name} INTEGER" if name in ("chat", "id", "parent", "sender") else name
            for name in ExportedMessage._fields
        )
        connection.execute(f"CREATE TABLE staged.posts ({columns}, PRIMARY KEY (chat, id))")

    def add(self, posts: Iterable[ExportedMessage]) -> None:
        marks = ", ".join("?" * len(ExportedMessage._fields))
        self._connection.executemany(f"INSERT OR REPLACE INTO staged.posts VALUES ({marks})", posts)

    def stage_threads(self, report: ImportReport) -> None:
        (read,) = self._connection.execute("SELECT count(*) FROM staged.posts").fetchone()
        if not read:
            return
        for step in _STEPS:
            self._connection.execute(step)
        (kept,) = self._connection.execute("SELECT count(*) FROM staged.chains").fetchone()
        report.skipped_in_chats["group message"] += read - kept
