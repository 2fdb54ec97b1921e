ALTER TABLE passes RENAME TO login_tokens;
ALTER TABLE replies RENAME standing TO role;

-- The layout of a model's files. One in another layout than the code's is outdated, and is trained again.
ALTER TABLE models ADD format INTEGER NOT NULL DEFAULT 1;
