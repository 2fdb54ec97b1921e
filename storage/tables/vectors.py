"""Pooled vectors, by content and encoder version."""

import hashlib
from collections.abc import Iterable

import numpy as np
from sqlite_utils import Database

from engines.arrays import Vector


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()[:16]


class Vectors:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, text: str, encoder: str) -> Vector | None:
        sql = "SELECT vector FROM vectors WHERE digest = ? AND encoder = ?"
        row = self._database.execute(sql, [_digest(text), encoder]).fetchone()
        return np.frombuffer(row[0], np.float32) if row else None

    def put(self, text: str, encoder: str, vector: Vector) -> None:
        sql = "INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)"
        self._database.execute(sql, [_digest(text), encoder, vector.tobytes()])

    def forget(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._database.execute("DELETE FROM vectors WHERE digest = ?", [_digest(text)])
