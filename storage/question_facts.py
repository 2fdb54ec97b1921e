"""The question index as NumPy columns, without its words. SQL takes a second to count 200,000 rows every way."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from sqlite_utils import Database

from engines.arrays import Array, Indices, Mask

UNDATED = -(2**62)
"""The `asked_at` of an import with no date, which lies before every period."""

_NUMBERS = dict.fromkeys(("id", "row", "asked_at", "asker"), "int64") | {
    "accepted": "bool",
    "first_minutes": "float64",
    "clinician_minutes": "float64",
}
_LABELS = ("kind", "state", "outcome", "department", "language", "subject")


@dataclass(frozen=True)
class Labels:
    """A column of names, held as a code for each."""

    codes: Indices
    code_of: Mapping[str, int]
    """Numbered in order from 0."""

    @classmethod
    def of(cls, names: Sequence[str], code_of: dict[str, int]) -> "Labels":
        """Codes the names, adding the new ones to `code_of`."""
        for name in dict.fromkeys(names):
            code_of.setdefault(name, len(code_of))
        return cls(np.fromiter(map(code_of.__getitem__, names), np.intp, len(names)), code_of)

    def __getitem__(self, chosen: Mask | Indices) -> "Labels":
        return Labels(self.codes[chosen], self.code_of)

    def are(self, *names: str) -> Mask:
        return np.isin(self.codes, [self.code_of[name] for name in names if name in self.code_of], kind="sort")

    def commonest(self, most: int) -> dict[str, int]:
        """Returns the commonest names with their counts, largest first. Ties are in the names' order."""
        counts = np.bincount(self.codes, minlength=1)
        least = min(np.sort(counts[counts > 0])[-most:], default=1)
        names = list(self.code_of)
        ranked = sorted((-int(counts[code]), names[code]) for code in np.flatnonzero(counts >= least))
        return {name: -negated for negated, name in ranked[:most]}

    def sizes(self) -> Array:
        """Returns the count of each name that occurs, smallest first."""
        counts = np.bincount(self.codes)
        return np.sort(counts[counts > 0])

    def renamed(self, rename: Callable[[str], str]) -> "Labels":
        """Returns the column under other names. Those that get the same one are merged."""
        return Labels.of([rename(name) for name in self.code_of], {})[self.codes]

    def replaced(self, chosen: Mask, name: str) -> "Labels":
        code_of = dict(self.code_of)
        return Labels(np.where(chosen, code_of.setdefault(name, len(code_of)), self.codes), code_of)


@dataclass(frozen=True)
class Facts:
    """Some questions, with one column for each field of an `IndexRow`. An unknown wait is NaN."""

    id: Array
    row: Array
    asked_at: Array
    asker: Array
    accepted: Mask
    first_minutes: Array
    clinician_minutes: Array
    kind: Labels
    state: Labels
    outcome: Labels
    department: Labels
    language: Labels
    subject: Labels
    volunteer: Labels
    """One entry for each question and each volunteer who answered it."""
    answered: Indices
    """The position of each such entry's question."""

    def __len__(self) -> int:
        return len(self.id)

    def where(self, chosen: Mask) -> "Facts":
        positions = np.flatnonzero(chosen)
        entries = np.flatnonzero(chosen[self.answered])
        return Facts(
            **{name: getattr(self, name)[positions] for name in (*_NUMBERS, *_LABELS)},
            volunteer=self.volunteer[entries],
            answered=(np.cumsum(chosen) - 1)[self.answered[entries]],
        )


class FactCache:
    """Keeps the columns in step with the table, where a row is added or deleted but never changed."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._codes: dict[str, dict[str, int]] = {name: {} for name in (*_LABELS, "volunteer")}
        self._facts = self._from_rows([])

    def current(self) -> Facts:
        added = self._database.execute(
            f"SELECT {', '.join([*_NUMBERS, *_LABELS])}, volunteers FROM question_index WHERE id > ?",
            [int(self._facts.id.max(initial=0))],
        ).fetchall()
        if added:
            self._facts = _joined(self._facts, self._from_rows(added))
        if len(self._facts) != self._database.table("question_index").count:
            self._facts = self._facts.where(np.isin(self._facts.id, ids_where(self._database, "true", [])))
        return self._facts

    def _from_rows(self, rows: Sequence[tuple[Any, ...]]) -> Facts:
        names = (*_NUMBERS, *_LABELS, "volunteers")
        columns = {name: [row[place] for row in rows] for place, name in enumerate(names)}
        volunteers = [listed.split() for listed in columns["volunteers"]]
        found: dict[str, Any] = {name: np.array(columns[name], kind) for name, kind in _NUMBERS.items()}
        found |= {name: Labels.of(columns[name], self._codes[name]) for name in _LABELS}
        return Facts(
            **found,
            volunteer=Labels.of([one for listed in volunteers for one in listed], self._codes["volunteer"]),
            answered=np.repeat(np.arange(len(rows)), np.fromiter(map(len, volunteers), np.intp)),
        )


def ids_where(database: Database, condition: str, parameters: Iterable[Any]) -> Array:
    """Returns the ids of the index's rows that meet a condition. As one text, they come five times as fast."""
    sql = f"SELECT coalesce(group_concat(id), '') FROM question_index WHERE {condition}"
    return np.fromstring(database.execute(sql, list(parameters)).fetchone()[0], np.int64, sep=",")


def _joined(earlier: Facts, later: Facts) -> Facts:
    def join(first: Any, second: Any) -> Any:
        if isinstance(first, Labels):
            return Labels(np.concatenate([first.codes, second.codes]), second.code_of)
        return np.concatenate([first, second])

    added = vars(later) | {"answered": later.answered + len(earlier)}
    return Facts(**{field.name: join(getattr(earlier, field.name), added[field.name]) for field in fields(Facts)})
