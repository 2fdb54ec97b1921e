-- Names an imported helper who has no Telegram account here yet. Erasing them empties it.
ALTER TABLE moderator_actions ADD COLUMN member TEXT REFERENCES members (id) ON DELETE SET NULL;
CREATE INDEX moderator_actions_by_member ON moderator_actions (member) WHERE member NOT NULL;

-- Every read of the library asks who is revoked.
CREATE INDEX members_revoked ON members (id) WHERE revoked;
