"""Settles which member each Telegram account in an import belongs to."""

from sqlite3 import Connection

from engines.errors import CareRelayError
from engines.records import Member
from storage.importers.faults import Faults
from storage.tables.members import Members

_HOLDER_HERE = """SELECT id FROM main.members WHERE telegram_id = new.telegram_id
    AND (source != 'chat' OR coalesce(new.role, 'patient') = 'patient')"""

# The id that the bot made up for somebody gives way to the one that they have in a roster, or here.
_ALIASES = f"""SELECT * FROM (
    SELECT id, revoked, consent, coalesce(
        (SELECT id FROM staged.members WHERE telegram_id = new.telegram_id AND source IS NOT 'chat'),
        (SELECT id FROM staged.members WHERE telegram_id = new.telegram_id AND new.implied AND NOT implied),
        ({_HOLDER_HERE})
    ) AS holder, implied, telegram_id
    FROM staged.members new WHERE source = 'chat' AND {{rows}}
) WHERE holder != id"""

_REBIND = (
    "DROP TABLE IF EXISTS staged.aliases",
    f"CREATE TABLE staged.aliases AS {_ALIASES.format(rows='true')}",
    "CREATE INDEX staged.aliases_by_id ON aliases (id)",
    "UPDATE staged.aliases SET holder = next.holder FROM staged.aliases next WHERE next.id = aliases.holder",
    "UPDATE staged.questions SET author = holder FROM staged.aliases alias WHERE alias.id = author",
    "UPDATE staged.answers SET author = holder FROM staged.aliases alias WHERE alias.id = author",
    "UPDATE staged.faqs SET approved_by = holder FROM staged.aliases alias WHERE alias.id = approved_by",
    "INSERT OR IGNORE INTO staged.accounts SELECT holder, telegram_id FROM staged.aliases",
    "DELETE FROM staged.members WHERE id IN (SELECT id FROM staged.aliases)",
    """INSERT INTO staged.members (id, telegram_id, source, revoked, consent)
       SELECT holder, telegram_id, 'chat', revoked, consent FROM staged.aliases WHERE NOT implied
       ON CONFLICT DO UPDATE
       SET revoked = revoked OR excluded.revoked, consent = coalesce(consent, excluded.consent)""",
    """DELETE FROM staged.members WHERE implied AND id NOT IN (
           SELECT author FROM staged.questions WHERE author NOT NULL
           UNION SELECT author FROM staged.answers WHERE author NOT NULL)""",
    """INSERT OR IGNORE INTO staged.accounts
       SELECT id, telegram_id FROM staged.members WHERE source = 'chat' AND telegram_id NOT NULL""",
)

CLAIMS = "staged.members new CROSS JOIN main.members held ON held.telegram_id = new.telegram_id AND held.id != new.id"
"""Staged members whose account has another id here."""


def settle_aliases(connection: Connection) -> None:
    """Replaces the staged ids that the bot made up, for people who have another. Safe to repeat."""
    if connection.execute("SELECT 1 FROM staged.members WHERE source = 'chat'").fetchone():
        for step in _REBIND:
            connection.execute(step)


def has_aliases(connection: Connection, rows: str) -> bool:
    """Returns whether any of some staged members got a record here after `settle_aliases`, by writing to the bot."""
    return connection.execute(_ALIASES.format(rows=rows)).fetchone() is not None


def check_accounts(connection: Connection, faults: Faults) -> None:
    """Notes each account that the files give to a second member."""
    for place, account, holder in connection.execute(
        f"""SELECT new.place, new.telegram_id, other.id FROM staged.members new JOIN staged.members other
            ON other.telegram_id = new.telegram_id AND other.rowid = (
                SELECT min(rowid) FROM staged.members WHERE telegram_id = new.telegram_id)
            WHERE other.rowid < new.rowid
            UNION ALL
            SELECT place, new.telegram_id, held.id FROM {CLAIMS} WHERE held.source != 'chat'"""
    ).fetchall():
        faults.add(place, f"telegram_id {account} already belongs to member {holder}")


def move_claimed_records(connection: Connection, members: Members, rows: str) -> None:
    """Moves the records of people who have written to the bot to the ids that some staged members give them."""
    claims = f"SELECT place, new.id, new.telegram_id FROM {CLAIMS} WHERE {rows} ORDER BY new.rowid"
    for place, id, account in connection.execute(claims).fetchall():
        try:
            members.save(Member(id=id, telegram_id=account))
        except ValueError as error:
            raise CareRelayError(f"{place}: {error}") from None


def follow_moved_authors(connection: Connection, table: str, rows: str) -> None:
    """Renames the authors of some staged rows whose record moved to a roster's id while the import was writing."""
    author = "approved_by" if table == "faqs" else "author"
    connection.execute(
        f"""UPDATE staged.{table} AS new SET {author} = coalesce((
                SELECT member.id FROM staged.accounts account JOIN main.members member USING (telegram_id)
                WHERE account.id = new.{author}), {author})
            WHERE {rows} AND +{author} IN (SELECT id FROM staged.accounts)
                AND {author} NOT IN (SELECT id FROM main.members)"""
    )
