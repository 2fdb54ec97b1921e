"""Trained models and the runs that made them. An engine's live model is its newest good one."""

import hashlib
import shutil
from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from sqlite_utils import Database

from engines.learning.model_files import MODEL_FORMAT
from engines.trainable import Figures, Kind
from storage.tables.table import Row, Table

ENGINES = ("router", "doctors", "helpers", "acceptance")
Source = tuple[str, str]
"""The ids of a question and of one of its answers, of the question and nothing, or of nothing and a helper."""
Retirement = Literal["rolled-back", "corrupt", "outdated", "expired"]


@dataclass(kw_only=True)
class Model(Row):
    engine: str
    kind: Kind
    name: str
    trained_at: datetime
    rows: int
    first_asked_at: datetime | None
    last_asked_at: datetime | None
    seed: int
    device: str
    encoder: str
    departments: list[str]
    figures: Figures
    checksums: dict[str, str] = field(default_factory=dict)
    state: Literal["good"] | Retirement = "good"
    format: int = MODEL_FORMAT
    """The layout of its files."""


def _checksums(folder: Path) -> dict[str, str]:
    checksums = {}
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            checksums[path.relative_to(folder).as_posix()] = hashlib.file_digest(file, "sha256").hexdigest()
    return checksums


class Models(Table[Model]):
    name = "models"
    row = Model

    def __init__(self, database: Database, root: Path) -> None:
        super().__init__(database)
        self.root = root

    def good(self, engine: str) -> list[Model]:
        """Returns an engine's models that are not retired, newest first."""
        return self._where("engine = ? AND state = 'good'", engine, order="id DESC")

    def good_ids(self) -> list[int]:
        return [id for (id,) in self._database.execute("SELECT id FROM models WHERE state = 'good' ORDER BY id")]

    def folder(self, model: Model) -> Path:
        return self.root / f"{model.engine}-{model.id}"

    def is_intact(self, model: Model) -> bool:
        found = _checksums(self.folder(model))
        return all(found.get(name) == checksum for name, checksum in model.checksums.items())

    def register(self, model: Model, files: Path, sources: Iterable[Source], labelled: Set[str]) -> Model:
        """Adds a model, and takes over the folder `files`. `labelled` holds the questions whose labels it saw."""
        model.checksums = _checksums(files)
        self.add(model)
        rows = ((model.id, question, answer, question in labelled) for question, answer in sources)
        self._database.conn.executemany("INSERT INTO model_sources VALUES (?, ?, ?, ?)", rows)
        # A crash before the commit can have left a folder with this id.
        shutil.rmtree(self.folder(model), ignore_errors=True)
        self.root.mkdir(exist_ok=True)
        files.rename(self.folder(model))
        return model

    def questions_seen(self, model: Model) -> set[str]:
        rows = self._database.execute("SELECT question FROM model_sources WHERE model = ? AND labelled", [model.id])
        return {question for (question,) in rows}

    def sources(self, model: Model) -> set[Source]:
        return set(self._database.execute("SELECT question, answer FROM model_sources WHERE model = ?", [model.id]))

    def retire(self, model: Model, why: Retirement) -> None:
        self.update(model, state=why)
        self._database.execute("DELETE FROM model_sources WHERE model = ?", [model.id])

    def delete_retired_files(self) -> None:
        for model in self._where("state != 'good'"):
            shutil.rmtree(self.folder(model), ignore_errors=True)


@dataclass(kw_only=True)
class Run(Row):
    engine: str
    started_at: datetime
    state: Literal["queued", "running", "promoted", "rejected", "skipped", "failed"] = "running"
    reason: str = ""
    figures: dict[str, Figures] = field(default_factory=dict)
    model: int | None = None
    finished_at: datetime | None = None
    labels: int = 0
    device: str = ""
    questions_per_second: float | None = None
    requested: bool = False
    """A moderator asked for it, and so hears how it ended, whatever that was."""
    attempts: int = 0
    lease: str | None = None
    """The secret of the one worker whose result counts. A run from the command line has none."""
    heartbeat_at: datetime | None = None


class Runs(Table[Run]):
    name = "runs"
    row = Run

    def latest(self, count: int) -> list[Run]:
        return self._where("true", order=f"id DESC LIMIT {count:d}")

    def queued(self) -> list[Run]:
        return self._where("state = 'queued'")

    def pending(self, engine: str) -> Run | None:
        return self._first("engine = ? AND state IN ('queued', 'running')", engine)

    def last_compared(self, engine: str) -> Run | None:
        return self._first("engine = ? AND state IN ('promoted', 'rejected')", engine, order="id DESC")

    def running(self) -> list[Run]:
        return self._where("state = 'running'")
