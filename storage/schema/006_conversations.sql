-- The outbox sends by priority, 0 first.
ALTER TABLE outbox ADD priority INTEGER NOT NULL DEFAULT 4;
UPDATE outbox SET priority = iif(kind = 'advice', 0, 2) WHERE urgent;
ALTER TABLE outbox DROP urgent;

-- `sender` and `plain` keep one person's acts in order when an update overtakes a backlog.
ALTER TABLE inbox ADD sender INTEGER;
ALTER TABLE inbox ADD plain BOOLEAN NOT NULL DEFAULT 0;
UPDATE inbox SET sender = json_extract(payload, '$.message.from.id'), plain = skimmed WHERE payload NOT NULL;
CREATE INDEX inbox_by_sender ON inbox (sender, id) WHERE payload IS NOT NULL;

-- `formatting` holds the text again in styled runs, and is empty for plain text.
ALTER TABLE threads ADD formatting JSON TEXT NOT NULL DEFAULT '[]';
ALTER TABLE fragments ADD formatting JSON TEXT NOT NULL DEFAULT '[]';
ALTER TABLE follow_ups ADD formatting JSON TEXT NOT NULL DEFAULT '[]';
ALTER TABLE drafts ADD formatting JSON TEXT NOT NULL DEFAULT '[]';
ALTER TABLE replies ADD formatting JSON TEXT NOT NULL DEFAULT '[]';

ALTER TABLE threads ADD office BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE threads ADD sent_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE follow_ups ADD last_ping INTEGER NOT NULL DEFAULT 0;
ALTER TABLE drafts ADD urgent BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE attachments ADD file TEXT NOT NULL DEFAULT '';

-- A reply holds its own text. It is copied to `answers` once it is an answer and has been delivered.
ALTER TABLE replies ADD text TEXT NOT NULL DEFAULT '';
ALTER TABLE replies ADD voice_seconds REAL NOT NULL DEFAULT 0;
ALTER TABLE replies ADD kind TEXT NOT NULL DEFAULT 'answer';
ALTER TABLE replies ADD delivery TEXT NOT NULL DEFAULT 'delivered';
ALTER TABLE replies ADD private BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE replies ADD guessed BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE replies ADD answered_back_at MOMENT TEXT;
ALTER TABLE replies ADD remind_at MOMENT TEXT;
UPDATE replies SET (text, voice_seconds) = (
    SELECT coalesce(max(answers.text), ''), total(answers.voice_seconds) FROM answers JOIN threads USING (question)
    WHERE threads.id = replies.thread AND answers.id = CAST(replies.id AS TEXT));
CREATE INDEX replies_to_remind ON replies (remind_at) WHERE remind_at NOT NULL;

ALTER TABLE people ADD wakes_for_emergencies BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE people ADD duty JSON TEXT NOT NULL DEFAULT '[]';

-- An alert is open until somebody closes it. Taking one used to be its end.
ALTER TABLE alerts ADD closed BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE alerts ADD raised_at MOMENT TEXT;
ALTER TABLE alerts ADD announced_at MOMENT TEXT;
ALTER TABLE alerts ADD dangers JSON TEXT NOT NULL DEFAULT '[]';
ALTER TABLE alerts ADD in_private BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE alerts ADD person_left BOOLEAN NOT NULL DEFAULT 0;
UPDATE alerts SET closed = taken_by NOT NULL, in_private = chat > 0,
    dangers = json_array(iif(crisis, 'suicide', 'emergency')),
    raised_at = (SELECT min(written_at) FROM outbox WHERE kind = 'alert' AND subject = alerts.id);
CREATE INDEX alerts_open ON alerts (id) WHERE NOT closed;

-- What a moderator and a patient write to each other, about an alert or a question.
CREATE TABLE direct_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    alert INTEGER REFERENCES alerts,
    thread INTEGER REFERENCES threads,
    sender INTEGER NOT NULL,
    from_moderator BOOLEAN NOT NULL,
    chat INTEGER NOT NULL,
    message INTEGER,
    text TEXT NOT NULL,
    formatting JSON TEXT NOT NULL,
    taken_back BOOLEAN NOT NULL,
    sent_at MOMENT TEXT NOT NULL
);
CREATE INDEX direct_messages_by_alert ON direct_messages (alert);
CREATE INDEX direct_messages_by_thread ON direct_messages (thread);
CREATE INDEX direct_messages_by_message ON direct_messages (chat, message);
CREATE INDEX direct_messages_by_age ON direct_messages (sent_at);
-- Earlier ones were kept only in Telegram. A row without words lets their readers still reply.
INSERT INTO direct_messages
    SELECT id, NULL, thread, subject, 1, subject, NULL, '', '[]', 0, coalesce(written_at, '2000-01-01T00:00:00+00:00')
    FROM outbox WHERE kind = 'from-moderator';
UPDATE outbox SET kind = 'direct', subject = id WHERE kind = 'from-moderator';

-- What became of each recent message that was more than group talk. It holds digests, and no words.
CREATE TABLE handled_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL,
    message INTEGER NOT NULL,
    sender INTEGER,
    intent TEXT NOT NULL,
    thread INTEGER,
    reply INTEGER,
    digest TEXT NOT NULL,
    words_digest TEXT NOT NULL,
    sent_at INTEGER NOT NULL,
    handled_at MOMENT TEXT NOT NULL,
    UNIQUE (chat, message)
);
CREATE INDEX handled_messages_by_sender ON handled_messages (sender, chat, message);
CREATE INDEX handled_messages_by_age ON handled_messages (handled_at);
