"""Pooled vectors, by content and encoder version."""

import hashlib
from collections.abc import Iterable

import numpy as np
from sqlite_utils import Database

from engines.arrays import Vector, in_batches

DIGESTS_AT_ONCE = 500


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]


class Vectors:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, text: str, encoder: str) -> Vector | None:
        return self.get_many([text], encoder).get(text)

    def get_many(self, texts: Iterable[str], encoder: str) -> dict[str, Vector]:
        """Returns the vectors of those texts that have one."""
        by_digest = {_digest(text): text for text in texts}
        found = {}
        for digests in in_batches(list(by_digest), DIGESTS_AT_ONCE):
            marks = ", ".join("?" * len(digests))
            sql = f"SELECT digest, vector FROM vectors WHERE encoder = ? AND digest IN ({marks})"
            for digest, vector in self._database.execute(sql, [encoder, *digests]):
                found[by_digest[digest]] = np.frombuffer(vector, np.float32)
        return found

    def put(self, text: str, encoder: str, vector: Vector) -> None:
        sql = "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)"
        self._database.execute(sql, [_digest(text), encoder, vector.tobytes()])

    def forget(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._database.execute("DELETE FROM vectors WHERE digest = ?", [_digest(text)])
