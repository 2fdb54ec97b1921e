"""Who was erased, and when. It is a file beside the database, so that restoring an older database cannot undo it."""

import hashlib
import os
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
        """Returns the latest erasure of each fingerprint."""
        lines = self.path.read_text().splitlines() if self.path.exists() else []
        entries = sorted(line.split() for line in lines if len(line.partition(" ")[2]) == 64)
        return {mark: datetime.fromisoformat(at) for at, mark in entries}
