"""Everything that is kept about one person, for them to read."""

from typing import Any

from sqlite_utils import Database

from storage.tables.table import select

_MEMBER = "(SELECT id FROM members WHERE telegram_id = ?1)"
_THREADS = "(SELECT id FROM threads WHERE asker = ?1)"
# Nothing here says who else took part: an unnamed helper and a private asker stay so.
_QUERIES = {
    "account": "SELECT *, id IN (SELECT person FROM bans) AS banned FROM people WHERE id = ?1",
    "profile": "SELECT * FROM members WHERE telegram_id = ?1",
    "applications": "SELECT role, state, fields, active_at FROM applications WHERE person = ?1",
    "questions": f"SELECT * FROM questions WHERE author = {_MEMBER}",
    "answers_received": f"""SELECT question, answered_at, answers.text, accepted
        FROM answers JOIN questions ON questions.id = question WHERE questions.author = {_MEMBER}""",
    "follow_ups": f"SELECT thread AS number, text FROM follow_ups WHERE thread IN {_THREADS}",
    "answers_given": f"SELECT answered_at, text, voice_seconds, accepted FROM answers WHERE author = {_MEMBER}",
    "messages_to_askers": "SELECT thread AS number, sent_at, text FROM replies WHERE sender = ?1",
    "direct_messages": "SELECT thread AS number, sent_at, text FROM direct_messages WHERE sender = ?1",
    "library_entries": f"SELECT state, question, text, approved_at FROM library WHERE approved_by = {_MEMBER}",
    "pings": "SELECT thread AS number, sent_at, state FROM pings WHERE helper = ?1",
    "unsent_drafts": "SELECT text FROM drafts WHERE person = ?1",
    "attachments": "SELECT chat, message, kind FROM attachments WHERE sender = ?1",
    "alerts": "SELECT text, reason, taken_by NOT NULL AS taken FROM alerts WHERE person = ?1",
    "messages_listed_for_review": "SELECT text, noted_at FROM doubts WHERE person = ?1",
    "moderators_decisions": "SELECT action, at FROM moderator_actions WHERE person = ?1 AND thread IS NULL",
    "your_actions_as_moderator": "SELECT action, at, thread AS number FROM moderator_actions WHERE moderator = ?1",
}


def personal_data(database: Database, person: int) -> dict[str, list[dict[str, Any]]]:
    return {name: list(select(database, sql, person)) for name, sql in _QUERIES.items()}
