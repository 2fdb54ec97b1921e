"""Brings into a backup what has been refused or taken back since, from the database that it is about to replace.

That database is attached as `current`.
"""

from sqlite_utils import Database

_WITHDRAWN = "(SELECT id FROM current.threads WHERE state = 'withdrawn')"
_TAKEN_DOWN = "(SELECT id FROM current.replies WHERE retracted)"
_END_WAVES = "needs_doctor = 0, next_wave_at = NULL, doctors_owed = 0, peers_owed = 0, waiting = NULL"

_REFUSALS = (
    """UPDATE people SET consent = 0, consent_changed_at = now.consent_changed_at FROM current.people AS now
       WHERE now.id = people.id AND NOT now.consent
           AND now.consent_changed_at >= coalesce(people.consent_changed_at, '')""",
    "UPDATE people SET moderator = 0 WHERE id IN (SELECT id FROM current.people WHERE NOT moderator)",
    """UPDATE people SET suspended = 1, paused_until = now.paused_until FROM current.people AS now
       WHERE now.id = people.id AND now.suspended""",
    """UPDATE members SET revoked = 1 WHERE id IN (SELECT id FROM current.members WHERE revoked)
       OR telegram_id IN (SELECT telegram_id FROM current.members WHERE revoked)""",
    "INSERT OR IGNORE INTO bans SELECT person FROM current.bans",
    f"UPDATE threads SET state = 'withdrawn', {_END_WAVES} WHERE id IN {_WITHDRAWN}",
    f"""DELETE FROM answers WHERE (question, id) IN (SELECT question, CAST(replies.id AS TEXT)
        FROM replies JOIN threads ON threads.id = thread WHERE replies.id IN {_TAKEN_DOWN})""",
    """UPDATE replies SET retracted = 1, hidden = now.hidden, review = now.review, report = now.report,
           text = now.text, formatting = now.formatting, words = '[]', score = NULL, remind_at = NULL
       FROM current.replies AS now WHERE now.id = replies.id AND now.retracted""",
    """UPDATE direct_messages SET taken_back = 1, text = '', formatting = '[]'
       WHERE id IN (SELECT id FROM current.direct_messages WHERE taken_back)""",
    "UPDATE library SET state = 'retired' WHERE id IN (SELECT id FROM current.library WHERE state = 'retired')",
    "UPDATE models SET state = 'rolled-back' WHERE id IN (SELECT id FROM current.models WHERE state = 'rolled-back')",
)

# These go by what is missing or different, which says nothing unless `current` descends from the backup.
_LATER_STATE = (
    "UPDATE people SET consent = 0 WHERE id IN (SELECT id FROM current.people WHERE NOT consent)",
    "UPDATE people SET named = 0 WHERE id IN (SELECT id FROM current.people WHERE NOT named)",
    "DELETE FROM outbox WHERE id NOT IN (SELECT id FROM current.outbox)",
    *(f"DELETE FROM {table} WHERE id NOT IN (SELECT id FROM current.{table})" for table in ("attachments", "drafts")),
    "DELETE FROM handled_messages WHERE (chat, message) NOT IN (SELECT chat, message FROM current.handled_messages)",
    "DELETE FROM library WHERE state = 'draft' AND id NOT IN (SELECT id FROM current.library)",
    *(
        f"""DELETE FROM {table} WHERE thread IN (SELECT id FROM current.threads)
            AND id NOT IN (SELECT id FROM current.{table})"""
        for table in ("fragments", "follow_ups")
    ),
    # Edits. A question's text is made of its fragments, so they come together.
    "INSERT OR IGNORE INTO fragments SELECT * FROM current.fragments WHERE thread IN (SELECT id FROM main.threads)",
    *(
        f"""UPDATE {table} SET text = now.text, formatting = now.formatting FROM current.{table} AS now
            WHERE now.id = {table}.id AND now.text != {table}.text"""
        for table in ("fragments", "follow_ups", "replies", "direct_messages", "drafts")
    ),
    """UPDATE threads SET formatting = now.formatting, message = now.message, chat = now.chat, topic = now.topic,
           private = now.private FROM current.threads AS now WHERE now.id = threads.id""",
    """UPDATE questions SET title = now.title, text = now.text, private = now.private FROM current.questions AS now
       WHERE now.id = questions.id AND now.id IN (SELECT question FROM main.threads)""",
    """UPDATE answers SET text = now.text FROM current.answers AS now
       WHERE (now.question, now.id) = (answers.question, answers.id) AND now.text != answers.text
           AND now.question IN (SELECT question FROM main.threads)""",
    "UPDATE replies SET review = 'held' WHERE id IN (SELECT id FROM current.replies WHERE review = 'held')",
    """DELETE FROM answers WHERE question IN (SELECT question FROM current.threads)
       AND (question, id) NOT IN (SELECT question, id FROM current.answers)""",
    # What a person has ended.
    f"""UPDATE threads SET state = now.state, {_END_WAVES} FROM current.threads AS now
        WHERE now.id = threads.id AND threads.state = 'open' AND now.state NOT IN ('open', 'idle')""",
    """UPDATE alerts SET closed = now.closed, closed_at = now.closed_at, false_alarm = now.false_alarm, text = now.text,
           taken_by = now.taken_by, taken_at = now.taken_at, person_left = now.person_left, remind_at = now.remind_at
       FROM current.alerts AS now WHERE now.id = alerts.id""",
)

# The chats are as they are now, and so is what is waiting to be read or sent.
_CHATS = (
    "DELETE FROM inbox",
    "INSERT INTO inbox SELECT * FROM current.inbox",
    "DELETE FROM doubts",
    "INSERT INTO doubts SELECT * FROM current.doubts",
    "DELETE FROM outbox WHERE id IN (SELECT id FROM current.outbox WHERE kind = 'erased')",
    """UPDATE outbox SET message = now.message, body = now.body, digest = now.digest, edit_only = now.edit_only,
           failed = now.failed, written_at = now.written_at
       FROM current.outbox AS now WHERE now.id = outbox.id AND now.chat = outbox.chat""",
    # Later messages are about things that the backup lacks. They are tracked, so that erasure still finds them.
    """INSERT INTO outbox (id, chat, kind, subject, serial, part, body, digest, edit_only, message, failed, attempts,
                           timeouts, written_at)
       SELECT id, chat, iif(kind IN ('erased', 'media', 'file', 'doubt'), kind, 'orphan'), 0, id, 0, body, digest,
              edit_only, message, failed, 0, 0, written_at
       FROM current.outbox WHERE id NOT IN (SELECT id FROM main.outbox) AND message NOT NULL""",
    "DELETE FROM mentions WHERE post IN (SELECT id FROM current.outbox)",
    # The backup may lack the question, the alert or the member, so each is also put down to its person.
    """INSERT OR IGNORE INTO mentions SELECT * FROM (
           SELECT post, source FROM current.mentions
           UNION SELECT post, 'person:' || asker FROM current.threads
               JOIN current.mentions ON source = 'question:' || question
           UNION SELECT post, 'person:' || person FROM current.alerts JOIN current.mentions ON source = 'alert:' || id
               WHERE person NOT NULL AND id NOT IN (SELECT id FROM main.alerts)
           UNION SELECT post, 'person:' || telegram_id FROM current.members
               JOIN current.mentions ON mentions.source = 'member:' || id WHERE telegram_id NOT NULL
           UNION SELECT outbox.id, 'person:' || asker FROM current.outbox JOIN current.threads ON threads.id = thread
               WHERE outbox.id NOT IN (SELECT id FROM main.outbox WHERE thread NOT NULL)
       ) WHERE post IN (SELECT id FROM main.outbox)""",
    """UPDATE main.sqlite_sequence AS own SET seq = max(seq, coalesce(
           (SELECT seq FROM current.sqlite_sequence WHERE name = own.name), 0))""",
)

_RELEASE_PINGS = """UPDATE pings SET state = 'closed'
    WHERE state = 'open' AND thread IN (SELECT id FROM threads WHERE state != 'open')"""


def carry_over(database: Database, is_descendant: bool) -> None:
    """Applies the refusals, and for a descendant of the backup also its edits, closures and removals."""
    for statement in (*_REFUSALS, *(_LATER_STATE if is_descendant else ()), _RELEASE_PINGS, *_CHATS):
        database.execute(statement)


def people_gone(database: Database) -> list[int]:
    """Returns those whom a descendant of the backup no longer has, in case the erasure log has lost them."""
    return [id for (id,) in database.execute("SELECT id FROM people EXCEPT SELECT id FROM current.people")]


def alerts_gone(database: Database) -> list[int]:
    """Returns the alerts about no question that a descendant of the backup no longer has."""
    sql = "SELECT id FROM alerts WHERE thread IS NULL EXCEPT SELECT id FROM current.alerts"
    return [id for (id,) in database.execute(sql)]
