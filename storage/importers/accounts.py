"""Settles which member each Telegram account in an import belongs to."""

from sqlite3 import Connection

from engines.errors import CareRelayError
from engines.records import Member
from storage.tables.members import Members

# The id that the bot made up for somebody gives way to the one that they have in a roster, or here.
_ALIASES = """CREATE TABLE staged.aliases AS SELECT * FROM (
    SELECT id, revoked, consent, coalesce(
        (SELECT id FROM staged.members WHERE telegram_id = new.telegram_id AND source IS NOT 'chat'),
        (SELECT id FROM staged.members WHERE telegram_id = new.telegram_id AND new.implied AND NOT implied),
        (SELECT id FROM main.members WHERE telegram_id = new.telegram_id
            AND (source != 'chat' OR coalesce(new.role, 'patient') = 'patient'))
    ) AS holder, implied, telegram_id
    FROM staged.members new WHERE source = 'chat'
) WHERE holder != id"""

_REBIND = (
    _ALIASES,
    "CREATE INDEX staged.aliases_by_id ON aliases (id)",
    "UPDATE staged.aliases SET holder = next.holder FROM staged.aliases next WHERE next.id = aliases.holder",
    "UPDATE staged.questions SET author = holder FROM staged.aliases alias WHERE alias.id = author",
    "UPDATE staged.answers SET author = holder FROM staged.aliases alias WHERE alias.id = author",
    "DELETE FROM staged.members WHERE id IN (SELECT id FROM staged.aliases)",
    """INSERT INTO staged.members (id, telegram_id, source, revoked, consent)
       SELECT holder, telegram_id, 'chat', revoked, consent FROM staged.aliases WHERE NOT implied
       ON CONFLICT DO UPDATE
       SET revoked = revoked OR excluded.revoked, consent = coalesce(consent, excluded.consent)""",
    """DELETE FROM staged.members WHERE implied AND id NOT IN (
           SELECT author FROM staged.questions WHERE author NOT NULL
           UNION SELECT author FROM staged.answers WHERE author NOT NULL)""",
)


def settle_accounts(connection: Connection, members: Members) -> int:
    """Returns how many records here were moved to the id that a file gives them."""
    if connection.execute("SELECT 1 FROM staged.members WHERE source = 'chat'").fetchone():
        for step in _REBIND:
            connection.execute(step)
    for place, account, holder in connection.execute(
        """SELECT new.place, new.telegram_id, other.id FROM staged.members new JOIN staged.members other
           ON other.telegram_id = new.telegram_id AND other.rowid < new.rowid ORDER BY new.rowid LIMIT 1"""
    ).fetchall():
        raise CareRelayError(f"{place}: telegram_id {account} already belongs to member {holder}")
    claims = connection.execute(
        """SELECT place, new.id, telegram_id FROM staged.members new JOIN main.members held USING (telegram_id)
           WHERE held.id != new.id ORDER BY new.rowid"""
    ).fetchall()
    for place, id, account in claims:
        try:
            members.save(Member(id=id, telegram_id=account))
        except ValueError as error:
            raise CareRelayError(f"{place}: {error}") from None
    return len(claims)
