"""One file of the lexicon: a department's names and vocabulary."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from engines.errors import CareRelayError
from engines.records import Id

TermKind = Literal["conditions", "symptoms", "body_parts", "tests", "treatments", "drugs", "lay", "hints"]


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
