-- Messages that screening doubted, kept for moderators for two days at most.
CREATE TABLE doubts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL,
    topic INTEGER,
    message INTEGER,
    person INTEGER,
    name TEXT NOT NULL,
    language TEXT NOT NULL,
    text TEXT NOT NULL,
    crisis BOOLEAN NOT NULL,
    noted_at MOMENT TEXT NOT NULL
);
CREATE INDEX doubts_by_sender ON doubts (chat, person);
CREATE INDEX doubts_by_age ON doubts (noted_at);

-- `advised` lists the messages that got advice, which a false alarm takes back.
ALTER TABLE alerts ADD advised JSON TEXT NOT NULL DEFAULT '[]';
ALTER TABLE alerts ADD revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE alerts ADD false_alarm BOOLEAN NOT NULL DEFAULT 0;
UPDATE alerts SET advised = json_array(message) WHERE message NOT NULL;
CREATE INDEX alerts_by_sender ON alerts (chat, person);
