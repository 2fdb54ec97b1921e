"""The `backup` and `restore` commands."""

from contextlib import ExitStack
from pathlib import Path

from bot.core.clock import wall_clock
from bot.settings import load_settings
from engines.errors import CareRelayError
from storage import backups, restoring
from storage.locks import exclusively
from storage.store import existing_store


def back_up(target: Path | None) -> None:
    with existing_store(load_settings().data, "back up") as store:
        print(backups.back_up(store, wall_clock(), target))


def restore_backup(backup: Path) -> None:
    folder = load_settings().data
    if not backup.is_file():
        raise CareRelayError(f"There is no file {backup}. Nothing was changed.")
    with ExitStack() as locks:
        for name in ("serve", "worker", "train"):
            refusal = f"`carerelay {name}` is using {folder}. Stop it first."
            locks.enter_context(exclusively(folder / f"{name}.lock", refusal))
        restored = restoring.restore(backup, folder, wall_clock())
    print(f"Restored {backup}. What it replaced is in {folder / backups.FOLDER}.")
    print(f"People erased again: {restored.erased_again}.")
    if not restored.is_checked:
        print(
            "Nothing here could say who has been erased, revoked or banned, or has withdrawn consent, since the "
            "backup. So pings and training are held until a moderator confirms in the chat. Emergency advice and "
            "alerts go on."
        )
