"""Checks staged library entries, and merges them without undoing what a clinician has done since the file was saved."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from storage.importers.faq import FaqEntry, id_from_question, reads_the_same
from storage.importers.faults import Faults
from storage.importers.report import ImportReport
from storage.store import Store
from storage.tables.library import CHANGED_BY_IMPORT, LibraryEntry
from storage.tables.replies import columns_of
from storage.tables.table import select


def check_library(store: Store, now: datetime, report: ImportReport, faults: Faults) -> None:
    """Notes the faults that depend on what is here, and the approvers who are not approved clinicians."""
    _match_unnamed(store)
    # A staged member's fields come before those that are here.
    members = list(
        select(
            store.database,
            """SELECT id, coalesce(new.name, old.name, '') AS name, coalesce(new.role, old.role) = 'doctor'
                   AND coalesce(new.verified, old.verified) AND new.revoked IS NOT true AND old.revoked IS NOT true
                   AS is_clinician
               FROM (SELECT id FROM staged.members UNION SELECT id FROM main.members)
                   LEFT JOIN staged.members new USING (id) LEFT JOIN main.members old USING (id)
               WHERE EXISTS (SELECT 1 FROM staged.faqs WHERE approved_by NOT NULL)""",
        )
    )
    is_clinician = {member["id"]: member["is_clinician"] for member in members}
    ids_by_name = {member["name"].casefold(): member["id"] for member in members}
    for place, new in _staged(store, "true"):
        old = store.library.with_key(new.id)
        for part, words in (("question", new.text), ("answer", new.answer)):
            if old is None and words is None:
                faults.add(place, f"a new library entry needs its {part}")
        if new.approved_at and new.approved_at > max(now, (old and old.approved_at) or now):
            faults.add(place, "approved_at: it is in the future; correct it, or give --time-zone")
        if new.approved_by is None or is_clinician.get(new.approved_by):
            continue
        # Revocation and erasure find a clinician's entries by id.
        if new.approved_by not in is_clinician and (id := ids_by_name.get(new.approved_by.casefold())):
            faults.add(place, f"approved_by: write the member's id, {id}, and not their name")
        report.unknown_approvers.add(new.approved_by)


def _match_unnamed(store: Store) -> None:
    """Gives each row that had no id the id of the entry here that asks the same, if there is one."""
    retired_first = sorted(store.library.published(), key=lambda entry: entry.state == "approved")
    keys = {id_from_question(entry.question): entry.key for entry in retired_first}
    for (id,) in store.database.execute(
        "SELECT id FROM staged.faqs WHERE id NOT IN (SELECT key FROM main.library)"
    ).fetchall():
        if id in keys:
            store.database.execute("UPDATE OR IGNORE staged.faqs SET id = ? WHERE id = ?", [keys[id], id])


class LibraryMerge:
    """Does for the library what `TableMerge` does for the other tables."""

    def __init__(self, store: Store, now: datetime) -> None:
        self._store = store
        self._now = now

    def count(self, report: ImportReport) -> None:
        """Adds to the report what merging every row would do."""
        for _, new in _staged(self._store, "true"):
            old = self._store.library.with_key(new.id)
            if old is None:
                report.new += 1
            elif self._changes(old, new):
                report.changed += 1
            elif old.state == "retired" and not new.retired:
                report.entries_left_retired.append(new.id)
                continue
            elif old.state != "retired" and (new.retired or _differences(old, new).keys() - {"approved_at"}):
                report.entries_newer_here.append(new.id)
                continue
            report.counts["faq"] += 1

    def merge(self, rows: str) -> int:
        """Returns how many entries it changed or added."""
        store = self._store
        added = 0
        changed = []
        for _, new in _staged(store, rows):
            if old := store.library.with_key(new.id):
                if changes := self._changes(old, new):
                    store.vectors.forget([old.question] if "question" in changes else [])
                    store.library.update(old, **changes)
                    changed.append(old.id)
            # An erasure may have deleted the entry since this row, which only amends it, was checked.
            elif new.text and new.answer:
                blank = LibraryEntry(key=new.id, question="", text="", state="approved")
                store.library.add(LibraryEntry(**vars(blank) | self._changes(blank, new)))
                added += 1
        if changed:
            store.notes.set(CHANGED_BY_IMPORT, sorted({*changed, *(store.notes.get(CHANGED_BY_IMPORT) or [])}))
        return added + len(changed)

    def _changes(self, old: LibraryEntry, new: FaqEntry) -> dict[str, Any]:
        """Returns the columns that a record may change. It brings no retired entry back."""
        if old.state == "retired":
            return {}
        if _is_older(new, old):
            # A record that only retires is an order, and not a copy of the entry as it once was.
            return {"state": "retired"} if new.retired and not (new.text or new.answer or new.approved_at) else {}
        changes = _differences(old, new)
        if new.approved_at is None and changes.keys() & {"question", "text", "approved_by"}:
            changes |= {"approved_at": self._now, "imported_at": self._now}
        if "approved_at" in changes:
            changes["reminded"] = False
        return changes | ({"state": "retired"} if new.retired else {})


def _is_older(new: FaqEntry, old: LibraryEntry) -> bool:
    """Returns whether the entry here may have been approved after the record was written.

    A record with no date counts as older, unless the entry too came with none and nobody has approved it since.
    """
    if old.approved_at is None or old.approved_at == old.imported_at:
        return False
    return new.approved_at is None or _to_the_second(new.approved_at) < _to_the_second(old.approved_at)


def _differences(old: LibraryEntry, new: FaqEntry) -> dict[str, Any]:
    """Returns the columns in which a record says something else than the entry."""
    given = {"language": new.language, "approved_by": new.approved_by}
    columns: dict[str, Any] = {name: value for name, value in given.items() if value and value != getattr(old, name)}
    if new.text and not reads_the_same(new.text, old.question):
        columns["question"] = new.text
    if new.answer and not reads_the_same(new.answer, old.text):
        columns |= columns_of(new.content)
    if new.approved_at and not (old.approved_at and _to_the_second(new.approved_at) == _to_the_second(old.approved_at)):
        columns["approved_at"] = new.approved_at
    return columns


def _to_the_second(moment: datetime) -> datetime:
    """Drops what a spreadsheet does not keep."""
    return moment.replace(microsecond=0)


def _staged(store: Store, rows: str) -> Iterator[tuple[str, FaqEntry]]:
    for row in list(select(store.database, f"SELECT * FROM staged.faqs new WHERE {rows} ORDER BY rowid")):
        yield row["place"], FaqEntry.model_validate(row | {"formatting": json.loads(row["formatting"] or "[]")})
