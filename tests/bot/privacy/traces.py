"""Everything that the bot shows or keeps, as text to search."""

import json
import zipfile

from storage import backups


def readable(message):
    """Returns a message's words, its buttons and the ids of its files."""
    return f"{message.text} {json.dumps([message.markup, message.extra_fields], ensure_ascii=False)}"


def in_chat(chat):
    return "\n".join(map(readable, chat.received))


def in_chats(c):
    return "\n".join(map(in_chat, c.sandbox.world.chats.values()))


def in_tables(store):
    """Returns each table's rows, by its name."""
    plain = store.database.conn
    return {name: repr(plain.execute(f"SELECT * FROM [{name}]").fetchall()) for name in store.database.table_names()}


def tables_with(store, words):
    return [name for name, rows in in_tables(store).items() if str(words) in rows]


def in_files(folder, with_backups=False):
    """Returns each file's bytes, unzipped, by its path."""
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and (with_backups or name.parts[0] != backups.FOLDER):
            found[str(name)] = unzipped(path) if path.suffix == ".zip" else path.read_bytes()
    return found


def is_on_disk(store, words, with_backups=False):
    return any(words.encode() in content for content in in_files(store.folder, with_backups).values())


def is_anywhere(c, words):
    """Returns whether any chat, table or file but a backup has the words."""
    return words in in_chats(c) or bool(tables_with(c.store, words)) or is_on_disk(c.store, words)


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))
