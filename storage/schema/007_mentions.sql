-- Whose words or identity each message holds. `source` is a kind and an id, such as 'person:7' or 'question:q1'.
CREATE TABLE mentions (
    post INTEGER NOT NULL REFERENCES outbox ON DELETE CASCADE,
    source TEXT NOT NULL,
    PRIMARY KEY (post, source)
) WITHOUT ROWID;
CREATE INDEX mentions_by_source ON mentions (source);

-- For earlier messages, it follows from their kinds.
INSERT OR IGNORE INTO mentions
    SELECT post, 'question:' || question FROM quotations
    UNION SELECT outbox.id, 'question:' || question FROM outbox JOIN threads ON threads.id = thread
        WHERE kind IN ('ping', 'follow-up', 'brief', 'scores', 'to-asker')
    UNION SELECT outbox.id, 'person:' || sender FROM outbox JOIN replies USING (thread)
        WHERE outbox.kind IN ('ping', 'brief', 'scores')
            OR (outbox.kind IN ('answer', 'correction', 'receipt') AND subject = replies.id)
    UNION SELECT outbox.id, 'question:' || value FROM outbox JOIN threads ON threads.id = thread, json_each(similar)
        WHERE kind = 'card' AND state = 'open'
    UNION SELECT outbox.id, 'member:' || author FROM outbox JOIN threads ON threads.id = thread, json_each(similar)
        JOIN answers ON answers.question = value WHERE kind = 'card' AND state = 'open' AND accepted AND author NOT NULL
    UNION SELECT outbox.id, 'question:' || question FROM outbox JOIN drafts ON drafts.id = subject
        JOIN pings ON helper = outbox.chat JOIN threads ON threads.id = pings.thread WHERE kind = 'draft'
    UNION SELECT outbox.id, 'person:' || sender FROM outbox JOIN attachments ON attachments.id = subject
        WHERE outbox.kind = 'media'
    UNION SELECT outbox.id, 'person:' || sender FROM outbox JOIN direct_messages ON direct_messages.id = subject
        WHERE kind = 'direct'
    UNION SELECT outbox.id, 'person:' || person FROM outbox JOIN applications ON applications.id = subject
        WHERE kind = 'application'
    UNION SELECT outbox.id, 'person:' || person FROM outbox JOIN doubts ON doubts.id = subject
        WHERE kind = 'doubt' AND person NOT NULL
    UNION SELECT id, 'person:' || subject FROM outbox WHERE kind IN ('departure', 'bound')
    UNION SELECT id, 'alert:' || subject FROM outbox WHERE kind IN ('alert', 'reminder', 'to-patient', 'to-moderator')
    UNION SELECT outbox.id, 'person:' || taken_by FROM outbox JOIN alerts ON alerts.id = subject
        WHERE kind IN ('alert', 'to-moderator') AND taken_by > 0;
DROP TABLE quotations;

-- These held the ids of people who had been erased.
DELETE FROM outbox WHERE chat > 0 AND chat NOT IN (SELECT id FROM people) AND body IS NULL
    AND id NOT IN (SELECT post FROM mentions);

-- When a question from Telegram that has no thread here was imported. Earlier ones count from now.
ALTER TABLE questions ADD kept_since MOMENT TEXT;
UPDATE questions SET kept_since = strftime('%Y-%m-%dT%H:%M:%S+00:00')
    WHERE source != 'import' AND id NOT IN (SELECT question FROM threads);
CREATE INDEX questions_from_telegram ON questions (kept_since) WHERE source != 'import';
ALTER TABLE alerts ADD taken_at MOMENT TEXT;
ALTER TABLE alerts ADD closed_at MOMENT TEXT;
UPDATE alerts SET closed_at = coalesce(raised_at, strftime('%Y-%m-%dT%H:%M:%S+00:00')) WHERE closed;
