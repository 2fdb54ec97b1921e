-- The question's label comes from a clinician's answer, and goes if that is taken back.
ALTER TABLE threads ADD confirmed_by_answer BOOLEAN NOT NULL DEFAULT 0;
