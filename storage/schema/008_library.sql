-- General questions with answers that a clinician has approved for everyone. They hold no patient's words.
CREATE TABLE library (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Its id in the community file.
    key TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL,
    question TEXT NOT NULL,
    text TEXT NOT NULL,
    formatting JSON TEXT NOT NULL DEFAULT '[]',
    language TEXT NOT NULL,
    -- A member's id. For a draft, its author's.
    approved_by TEXT,
    approved_at MOMENT TEXT,
    reminded BOOLEAN NOT NULL DEFAULT 0,
    -- For a draft: the entry that it will replace, and the thread that it was started from.
    replaces INTEGER,
    source_thread INTEGER,
    drafted_at MOMENT TEXT
);
CREATE INDEX library_by_approver ON library (approved_by);

ALTER TABLE threads DROP similar;
-- The entry that the asker is shown, and the one that doctors are offered to send or adapt.
ALTER TABLE threads ADD entry INTEGER;
ALTER TABLE threads ADD closest_entry INTEGER;
ALTER TABLE threads ADD advert BOOLEAN NOT NULL DEFAULT 0;
CREATE INDEX threads_by_entry ON threads (entry) WHERE entry NOT NULL;

ALTER TABLE replies ADD review TEXT;
ALTER TABLE replies ADD corrects BOOLEAN NOT NULL DEFAULT 0;
CREATE INDEX replies_held ON replies (id) WHERE review = 'held';
ALTER TABLE people ADD rejections INTEGER NOT NULL DEFAULT 0;
ALTER TABLE people ADD suspended BOOLEAN NOT NULL DEFAULT 0;
