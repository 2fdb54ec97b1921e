"""Everything that is wrong with an import's files, gathered for one report."""

import re
from collections import Counter
from collections.abc import Iterable

from engines.errors import CareRelayError

MOST_SHOWN = 100
MOST_ALIKE = 20
MOST_FOUND = 10_000


class ImportRefused(CareRelayError):
    """The files have faults, and nothing was imported. The message has a line for each."""


class BadFields(ValueError):
    """One record's faults, each of which names its field."""

    def __init__(self, causes: Iterable[str]) -> None:
        self.causes = list(causes)
        super().__init__("; ".join(self.causes))


def causes_of(error: ValueError | str) -> list[str]:
    return error.causes if isinstance(error, BadFields) else [str(error)]


def printable(line: str) -> str:
    """Replaces control characters. Names come from the files, and a terminal obeys the control characters in them."""
    return "".join(character if character.isprintable() else " " for character in line)


class Faults:
    """Gathers faults. A mistake that runs down a whole column is cut short, so that it cannot hide the others."""

    def __init__(self) -> None:
        self.refused_ids: set[str] = set()
        """Of questions with a fault. Their answers are not reported as strays too."""
        self.has_unread_file = False
        self._shown: list[str] = []
        self._alike: Counter[str] = Counter()
        self._found = 0

    def add(self, place: str, error: ValueError | str) -> None:
        """Notes a record's faults. Raises ImportRefused once there are too many to be worth reading on."""
        for cause in causes_of(error):
            self._found += 1
            self._alike[kind := re.sub(r"\d+", "", cause)] += 1
            if self._alike[kind] <= MOST_ALIKE and len(self._shown) < MOST_SHOWN:
                self._shown.append(printable(f"{place}: {cause}"))
        if self._found >= MOST_FOUND:
            self.refuse_if_any()

    def add_unread_file(self, *lines: str) -> None:
        """Notes a fault that stopped a file from being read to its end. Further lines are its details."""
        self.has_unread_file = True
        self._found += 1
        self._shown.append("\n    ".join(map(printable, lines)))

    def refuse_if_any(self) -> None:
        if self._found == 1:
            raise ImportRefused(self._shown[0])
        if self._found:
            at_least = "at least " if self._found >= MOST_FOUND else ""
            lines = [f"Nothing was imported, because of {at_least}{self._found:,} faults:", *self._shown]
            if hidden := self._found - len(self._shown):
                lines.append(f"… and {hidden:,} more.")
            raise ImportRefused("\n  ".join(lines))
