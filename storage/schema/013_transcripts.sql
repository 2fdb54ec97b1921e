-- An update that waits for a transcript: Telegram's id of the file, and whether its sender's later updates wait too.
ALTER TABLE inbox ADD recording TEXT;
ALTER TABLE inbox ADD holds_sender BOOLEAN NOT NULL DEFAULT 0;
CREATE INDEX inbox_recordings ON inbox (id) WHERE payload IS NOT NULL AND recording IS NOT NULL;

-- Some of the words are an automatic transcript.
ALTER TABLE alerts ADD transcribed BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE doubts ADD transcribed BOOLEAN NOT NULL DEFAULT 0;

-- The helper does not read the question's language, and nobody who does was free.
ALTER TABLE pings ADD language_differs BOOLEAN NOT NULL DEFAULT 0;
