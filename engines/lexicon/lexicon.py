"""The built-in lexicon, merged with an operator's own files."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from engines.errors import CareRelayError
from engines.lexicon.entry import LexiconEntry, read_entry
from engines.lexicon.finder import TermFinder
from engines.records import Department

BUILT_IN_FOLDER = Path(__file__).parent / "departments"
BUILT_IN = (
    *("general", "cardiology", "respiratory", "gastroenterology", "endocrinology", "nephrology", "neurology"),
    *("psychiatry", "dermatology", "orthopaedics", "rheumatology", "ophthalmology", "ent", "dental", "gynaecology"),
    *("urology", "paediatrics", "oncology", "haematology", "infectious", "allergy", "surgery", "nutrition"),
)


class Lexicon:
    def __init__(self, entries: Sequence[LexiconEntry]) -> None:
        self.entries = list(entries)
        """The built-in departments, then the operator's own."""
        self.departments = [
            Department(id=entry.id, name=entry.name, description=entry.description)
            for entry in entries
            if entry.id in BUILT_IN
        ]
        listed = [pair for entry in entries for pair in entry.terms()]
        self.terms = list(dict.fromkeys(term for _, term in listed))
        self.finder = TermFinder(self.terms)
        self.version = hashlib.sha256("".join(entry.model_dump_json() for entry in entries).encode()).hexdigest()[:12]
        self._medical = {self.finder.keys[term]: term for kind, term in reversed(listed) if kind != "hints"}

    def mentions(self, text: str) -> list[str]:
        """Returns each medical term once, as the lexicon spells it. Everyday words such as "back" do not count."""
        return [self._medical[key] for key in dict.fromkeys(self.finder.find(text)) if key in self._medical]


def load_lexicon(extra: Path | None = None) -> Lexicon:
    """Returns the built-in lexicon, extended by the files in `extra`, which need not exist."""
    entries = {name: read_entry(BUILT_IN_FOLDER / f"{name}.toml") for name in BUILT_IN}
    added = {path: read_entry(path) for path in _files_in(extra)}
    for entry in added.values():
        key = entry.id.casefold()
        entries[key] = entries[key].extended_by(entry) if key in entries else entry
    for path, entry in added.items():
        if unknown := [name for name in entry.near if name.casefold() not in entries]:
            raise CareRelayError(f"Could not read the lexicon file {path}: near: no file describes {unknown[0]!r}")
    return Lexicon(list(entries.values()))


def _files_in(folder: Path | None) -> list[Path]:
    if folder is None or not folder.is_dir():
        return []
    # Editors and macOS leave hidden files with the same ending.
    return sorted(path for path in folder.glob("*.[tT][oO][mM][lL]") if not path.name.startswith("."))
