-- In a flood, group talk in which the rules see nothing waits for the encoder behind everything else.
ALTER TABLE inbox ADD skimmed BOOLEAN NOT NULL DEFAULT 0;
DROP INDEX inbox_waiting;
CREATE INDEX inbox_waiting ON inbox (skimmed, id) WHERE payload IS NOT NULL;
