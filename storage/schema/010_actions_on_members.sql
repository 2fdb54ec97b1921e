-- Names an imported helper who has no Telegram account here yet. Erasing them empties it.
ALTER TABLE moderator_actions ADD COLUMN member TEXT REFERENCES members (id) ON DELETE SET NULL;
CREATE INDEX moderator_actions_by_member ON moderator_actions (member) WHERE member NOT NULL;

-- Every read of the library asks who is revoked.
CREATE INDEX members_revoked ON members (id) WHERE revoked;

-- The order of the People page.
CREATE INDEX helpers_by_name ON members (telegram_id IS NULL, coalesce(nullif(name, ''), id))
    WHERE role IN ('doctor', 'peer');
