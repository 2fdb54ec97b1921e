-- What search and the report know of each question. A row is never changed: a new one, with a higher id, replaces it.
CREATE TABLE question_index (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    question TEXT NOT NULL UNIQUE REFERENCES questions ON DELETE CASCADE,
    row INTEGER NOT NULL,
    asked_at INTEGER NOT NULL,
    asker INTEGER NOT NULL,
    accepted INTEGER NOT NULL,
    first_minutes REAL,
    clinician_minutes REAL,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    outcome TEXT NOT NULL,
    department TEXT NOT NULL,
    language TEXT NOT NULL,
    subject TEXT NOT NULL,
    volunteers TEXT NOT NULL,
    words TEXT NOT NULL
);

-- The questions that have changed since they were indexed. Joining this queue drops a question's row at once.
CREATE TABLE unindexed_questions (question TEXT PRIMARY KEY REFERENCES questions ON DELETE CASCADE);
CREATE TRIGGER unindex AFTER INSERT ON unindexed_questions BEGIN
    DELETE FROM question_index WHERE question = new.question;
END;

CREATE TRIGGER index_new_question AFTER INSERT ON questions BEGIN
    INSERT INTO unindexed_questions VALUES (new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER index_changed_question AFTER UPDATE OF author, asked_at, title, text, department, private
ON questions BEGIN
    INSERT INTO unindexed_questions VALUES (new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER index_new_thread AFTER INSERT ON threads BEGIN
    INSERT INTO unindexed_questions VALUES (new.question) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER index_changed_thread AFTER UPDATE OF state, department, language, office, advert, urgent ON threads BEGIN
    INSERT INTO unindexed_questions VALUES (new.question) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER index_new_answer AFTER INSERT ON answers BEGIN
    INSERT INTO unindexed_questions VALUES (new.question) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER index_changed_answer AFTER UPDATE OF author, answered_at, accepted ON answers BEGIN
    INSERT INTO unindexed_questions VALUES (new.question) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER index_deleted_answer AFTER DELETE ON answers BEGIN
    INSERT INTO unindexed_questions VALUES (old.question) ON CONFLICT DO NOTHING;
END;
-- A roster may be imported after the history that its helpers answered.
CREATE TRIGGER index_new_member AFTER INSERT ON members BEGIN
    INSERT INTO unindexed_questions SELECT question FROM answers WHERE author = new.id ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER index_changed_member AFTER UPDATE OF role ON members WHEN old.role != new.role BEGIN
    INSERT INTO unindexed_questions SELECT question FROM answers WHERE author = new.id ON CONFLICT DO NOTHING;
END;

CREATE INDEX alerts_by_time ON alerts (raised_at);
