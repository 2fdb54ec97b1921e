"""The links that bring imported helpers in."""

import csv
import sys
from contextlib import closing

from bot.people.invitations import PREFIX
from bot.relay import start_link
from bot.settings import load_settings
from bot.spreadsheets import as_text
from engines.errors import CareRelayError
from storage.store import Store


def list_invitations() -> None:
    with closing(Store(load_settings().data)) as store, store.transaction():
        if not (bot := store.notes.get("bot username")):
            raise CareRelayError(
                "A link needs the bot's name, which it learns from Telegram. Run `carerelay serve` once."
            )
        invitations = store.members.invitations()
    writer = csv.writer(sys.stdout)
    writer.writerow(["id", "name", "link"])
    writer.writerows(
        [as_text(one.id), as_text(one.name), start_link(bot, PREFIX + secret)] for one, secret in invitations
    )
