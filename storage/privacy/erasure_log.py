"""Who was erased, and when. It is a file beside the database, so that restoring an older database cannot undo it."""

import hashlib
import os
import re
from datetime import datetime
from pathlib import Path
from typing import Literal

FILE_NAME = "erasures.log"

IdKind = Literal["telegram", "member"]


def fingerprint(kind: IdKind, id: int | str) -> str:
    return hashlib.sha256(f"{kind}:{id}".encode()).hexdigest()


class ErasureLog:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME

    def record(self, kind: IdKind, id: int | str, now: datetime) -> None:
        with self.path.open("a") as file:
            # The line break comes first, so that a line cut short by a crash cannot swallow the next.
            file.write(f"\n{now.isoformat()} {fingerprint(kind, id)}")
            file.flush()
            os.fsync(file.fileno())

    def time_of(self, kind: IdKind, id: int | str) -> datetime | None:
        return self.read().get(fingerprint(kind, id))

    def read(self) -> dict[str, datetime]:
        """Returns the latest erasure of each fingerprint. Garbled lines are passed over."""
        return {mark: at for at, mark in sorted(self._entries())}

    def is_whole(self) -> bool:
        return all(map(_entry, self._lines()))

    def since(self, moment: datetime) -> set[str]:
        return {mark for at, mark in self._entries() if at >= moment}

    def merge(self, other: "ErasureLog") -> set[str]:
        """Takes in another log's entries, less whatever is garbled in either. Returns the new ones' fingerprints."""
        own, others = self._entries(), other._entries()
        self.path.write_text("".join(f"\n{at.isoformat()} {mark}" for at, mark in sorted(own | others)))
        return {mark for _, mark in others - own}

    def _entries(self) -> set[tuple[datetime, str]]:
        return set(filter(None, map(_entry, self._lines())))

    def _lines(self) -> list[str]:
        text = self.path.read_text(encoding="ascii", errors="replace") if self.path.exists() else ""
        return [line for line in text.splitlines() if line.strip()]


def _entry(line: str) -> tuple[datetime, str] | None:
    at, _, mark = line.strip().partition(" ")
    try:
        moment = datetime.fromisoformat(at)
    except ValueError:
        return None
    return (moment, mark) if moment.tzinfo and re.fullmatch("[0-9a-f]{64}", mark) else None
