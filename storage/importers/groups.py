"""Which groups of a Telegram export the operator wants."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from storage.importers.faults import Faults

MOST_LISTED = 500


@dataclass(frozen=True)
class ExportedGroup:
    id: int
    """The Bot API's."""
    id_in_export: int
    name: str
    messages: int


class GroupChoice:
    """The groups that `--group` names. A whole account's export holds a family's group too, so nothing is assumed."""

    def __init__(self, names: Sequence[str], faults: Faults) -> None:
        self._names = names
        self._faults = faults
        self._seen: dict[int, ExportedGroup] = {}

    def among(self, groups: Sequence[ExportedGroup], path: Path) -> set[int]:
        """Returns the ids of the groups to read from one export."""
        self._seen |= {group.id: group for group in groups}
        if self._names:
            return {group.id for group in groups if any(_is_named(group, name) for name in self._names)}
        ids = {group.id for group in groups}
        if len(ids) > 1:
            advice = f"{path}: it holds {len(ids)} groups; name each one to import, with --group NAME_OR_ID:"
            self._faults.add_unread_file(advice, *_listing(groups))
            return set()
        return ids

    def check_names(self) -> None:
        """Notes a fault for each name that fits no group in any of the exports, or more than one."""
        groups = list(self._seen.values())
        for name in self._names:
            named = [group for group in groups if _is_named(group, name)]
            if len(named) > 1:
                advice = f"--group {name}: {len(named)} groups have that name; give the id of the one to import:"
                self._faults.add_unread_file(advice, *_listing(named))
            elif not named:
                others = "; they hold these:" if groups else ""
                self._faults.add_unread_file(f"--group {name}: the files hold no such group{others}", *_listing(groups))


def _is_named(group: ExportedGroup, name: str) -> bool:
    return _folded(name) in {_folded(group.name), str(group.id), str(group.id_in_export)} - {""}


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _listing(groups: Sequence[ExportedGroup]) -> list[str]:
    lines = [f"{one.id}  {one.name} ({one.messages:,} message{'s' * (one.messages != 1)})" for one in groups]
    return lines if len(lines) <= MOST_LISTED else [*lines[:MOST_LISTED], f"… and {len(lines) - MOST_LISTED:,} more"]
