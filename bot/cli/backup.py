"""The `backup` and `restore` commands."""

import shlex
from collections.abc import Iterator
from datetime import UTC
from pathlib import Path

from bot.core.clock import wall_clock
from bot.settings import load_settings
from engines.errors import CareRelayError
from storage import backups, restoring
from storage.store import existing_store


def back_up(target: Path | None) -> None:
    with existing_store(load_settings().data, "back up") as store:
        print(backups.back_up(store, wall_clock(), target))


def restore_backup(backup: Path) -> None:
    folder = load_settings().data
    if not backup.exists():
        raise CareRelayError(f"There is no file {backup}. Nothing was changed.")
    restored = restoring.restore(backup, folder, wall_clock())
    made_at = restored.made_at.astimezone(UTC)
    print(f"Restored {backup}, made on {made_at:%Y-%m-%d at %H:%M} UTC, into {folder.absolute()}.")
    for line in _consequences(restored):
        print(line)


def _consequences(restored: restoring.Restored) -> Iterator[str]:
    for when, size in (("Before", restored.before), ("Now", restored.after)):
        if size:
            yield f"{when}: members {size.members:,}, questions {size.questions:,}."
    if restored.erased_again:
        yield f"People erased again: {restored.erased_again}."
    yield "Unused invitation links no longer work. Send new ones from `carerelay invitations`."
    if restored.replaced and restored.before:
        yield f"To undo this within 7 days: carerelay restore {shlex.quote(str(restored.replaced))}"
    elif restored.replaced:
        yield f"What it replaced could not be read, and is in {restored.replaced}."
    if not restored.is_checked:
        yield (
            "Nothing here could say who has been erased, revoked or banned, or has withdrawn consent, since the "
            "backup. So pings and training are held until a moderator confirms in the chat. Emergency advice and "
            "alerts go on."
        )
