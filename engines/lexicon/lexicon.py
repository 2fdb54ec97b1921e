"""The lexicon, with a file for each department: the built-in ones, merged with an operator's own."""

import hashlib
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from engines.errors import CareRelayError
from engines.lexicon.finder import TermFinder
from engines.records import Department, Id

TermKind = Literal["conditions", "symptoms", "body_parts", "tests", "treatments", "drugs", "lay", "hints"]

BUILT_IN_FOLDER = Path(__file__).parent / "departments"
SUPPORT_FOLDER = Path(__file__).parent / "support"
BUILT_IN = (
    *("general", "cardiology", "respiratory", "gastroenterology", "endocrinology", "nephrology", "neurology"),
    *("psychiatry", "dermatology", "orthopaedics", "rheumatology", "ophthalmology", "ent", "dental", "gynaecology"),
    *("urology", "paediatrics", "oncology", "haematology", "infectious", "allergy", "surgery", "nutrition"),
)


def _split_on(separators: str) -> BeforeValidator:
    def split(value: Any) -> Any:
        parts = re.split(separators, value) if isinstance(value, str) else value
        if isinstance(parts, list) and all(isinstance(part, str) for part in parts):
            return [part.strip() for part in parts if part.strip()]
        raise ValueError("write it as text in quotes, or as a list of such texts")

    return BeforeValidator(split)


Terms = Annotated[tuple[str, ...], _split_on(r"[,，、\n]")]
Lines = Annotated[tuple[str, ...], _split_on(r"\n")]


class TermLists(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    conditions: Terms = ()
    symptoms: Terms = ()
    body_parts: Terms = ()
    tests: Terms = ()
    treatments: Terms = ()
    drugs: Terms = ()
    lay: Terms = ()
    hints: Terms = ()
    """Everyday words that point to the department in a health question, but do not make a text medical."""
    examples: Lines = ()


class LexiconEntry(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: Id
    name: str = ""
    description: str = ""
    aliases: Terms = ()
    near: Terms = ()
    """The departments that would stand in for this one, closest first."""
    frequency: float | None = Field(None, gt=0, allow_inf_nan=False)
    """How often it is asked about, where a typical department is 1."""
    weight: float | None = Field(None, gt=0, le=1000)
    """How much its terms count against another department's in the same question, where 1 is usual."""
    languages: dict[str, TermLists] = Field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [name for name in (self.id, self.name, *self.aliases) if name]

    @property
    def examples(self) -> list[str]:
        return [example for vocabulary in self.languages.values() for example in vocabulary.examples]

    def terms(self) -> Iterator[tuple[TermKind, str]]:
        for vocabulary in self.languages.values():
            for kind in get_args(TermKind):
                for term in getattr(vocabulary, kind):
                    yield kind, term

    def extended_by(self, other: "LexiconEntry") -> "LexiconEntry":
        added = {f"{language}+{len(self.languages)}": words for language, words in other.languages.items()}
        changes = {
            "name": other.name or self.name,
            "description": other.description or self.description,
            "aliases": (*self.names, *other.aliases),
            "near": other.near or self.near,
            "frequency": other.frequency or self.frequency,
            "weight": other.weight or self.weight,
            "languages": self.languages | added,
        }
        return self.model_copy(update=changes)


def read_entry(path: Path) -> LexiconEntry:
    try:
        return _parse(path)
    except UnicodeError:
        cause = "it is not UTF-8 text; save it again with the encoding UTF-8"
    except OSError as error:
        cause = error.strerror or "it cannot be read"
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(str(part) for part in problem["loc"] if part != "languages")
        if problem["type"] == "extra_forbidden":
            cause = f"{place} is not known; use one of {', '.join(TermLists.model_fields)}"
        elif problem["type"] == "model_type":
            cause = f"{place} is not known here; terms go under a language's heading, such as [en]"
        else:
            cause = f"{place}: {problem['msg'].removeprefix('Value error, ')}"
    except tomllib.TOMLDecodeError as error:
        cause = str(error)
    raise CareRelayError(" ".join(f"Could not read the lexicon file {path}: {cause}".splitlines()))


def _parse(path: Path) -> LexiconEntry:
    content = path.read_bytes()
    # Notepad writes a byte-order mark, and UTF-16 when asked for "Unicode".
    fields = tomllib.loads(content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    heading = {name: fields.pop(name) for name in LexiconEntry.model_fields if name in fields and name != "languages"}
    return LexiconEntry.model_validate({"id": path.stem, **heading, "languages": fields})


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


@cache
def support_lexicon() -> Lexicon:
    """Returns the subjects that are not medical, such as money and transport. Only the router reads them."""
    return Lexicon([read_entry(path) for path in _files_in(SUPPORT_FOLDER)])


def _files_in(folder: Path | None) -> list[Path]:
    if folder is None or not folder.is_dir():
        return []
    # Editors and macOS leave hidden files with the same ending.
    return sorted(path for path in folder.glob("*.[tT][oO][mM][lL]") if not path.name.startswith("."))
