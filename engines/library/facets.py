"""Rules that refuse a look-alike whatever the model says: another patient, medicine or organ, or the opposite."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from engines.library.medicines import MedicineFinder
from engines.library.spelling import are_alike, plain, sound
from engines.text.patient import stated_age

TABLE = Path(__file__).with_name("facets.toml")
BABY_UNTIL, CHILD_UNTIL = 1, 16

_LETTER = "[a-zа-я]"
_SPANISH_OR_RUSSIAN_AGE = re.compile(
    r"(?:tengo|tiene|(?:nin|hij)[oa] de|\b(?:мне|ему|еи|ребенку|сыну|дочке|дочери)) (\d{1,2}) (?:anos?|лет|год)"
    r"(?! con| de| sin)"
)
_ANY_MEDICINE = re.compile(
    r"\b(?:taking|medic|meds|pills?\b|tablet|antibiot|antidepres|steroid|statin|tomar|pastilla|приним|таблет|лекарств"
    r"|препарат|антибиот|антидепрес)|药|服用|抗生素"
)
_DOSE = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:mg|мг|毫克|mcg|мкг|units|unidades|единиц|单位)")
_WITH = re.compile(
    r"\b(?:with|con|со?|have|tengo) (?:an? |the |my |la |el |una? )?(\w{3,})"
    r"|(?<![没沒不])[有伴带]有?(\w\w)"
)
_WITHOUT = re.compile(
    r"\b(?:without|no|sin|без|нет|(?:don'?t|not) have) (?:an? |the |any |tengo )?(\w{3,})"
    r"|(?:[没沒]有?|不伴有?|不带|无|不)(\w\w)"
)


@dataclass(frozen=True)
class Facets:
    """What one question names."""

    named: Mapping[str, frozenset[str]]
    """The names that it has from each table of facets.toml."""
    medicines: frozenset[str]
    about_medicine: bool
    doses: frozenset[str]
    present: frozenset[str]
    absent: frozenset[str]
    """The words after "without" or "no", as `present` has those after "with"."""


def _compile(listed: str) -> re.Pattern[str]:
    parts = [part.replace("й", "и").replace("$", f"(?!{_LETTER})") for part in re.split(r",\s+", listed.strip())]
    chinese = [part for part in parts if re.search(r"[\u3400-\u9fff]", part)]
    spelt = "|".join(part for part in parts if part not in chinese)
    return re.compile("|".join([f"(?<!{_LETTER})(?:{spelt})", *chinese]))


def _words_after(pattern: re.Pattern[str], text: str) -> frozenset[str]:
    return frozenset(sound(spelt) if spelt else chinese for spelt, chinese in pattern.findall(text))


def _age(text: str) -> float | None:
    match = _SPANISH_OR_RUSSIAN_AGE.search(text)
    return float(match[1]) if match else stated_age(text)


class FacetReader:
    def __init__(self, drugs: Iterable[str] = ()) -> None:
        tables = tomllib.loads(TABLE.read_text("utf-8"))
        tables |= tables.pop("opposites")
        self._tables = {kind: {name: _compile(one) for name, one in table.items()} for kind, table in tables.items()}
        self.medicines = MedicineFinder(drugs)

    def read(self, text: str) -> Facets:
        text = plain(text)
        named = {
            kind: frozenset(name for name, pattern in table.items() if pattern.search(text))
            for kind, table in self._tables.items()
        }
        named["circumstances"] = _with_age(named["circumstances"], _age(text))
        medicines = self.medicines.find(text)
        present, absent = _words_after(_WITH, text), _words_after(_WITHOUT, text)
        about_medicine = bool(medicines or _ANY_MEDICINE.search(text))
        return Facets(named, medicines, about_medicine, frozenset(_DOSE.findall(text)), present - absent, absent)


def _with_age(circumstances: frozenset[str], age: float | None) -> frozenset[str]:
    """Returns the circumstances with one age group at most. A stated age comes before a word such as "son"."""
    others = circumstances - {"baby", "child"}
    if others & {"pregnancy", "breastfeeding"}:
        return others
    if age is None:
        return circumstances - {"child"} if "baby" in circumstances else circumstances
    if age < CHILD_UNTIL:
        return others | {"baby" if age < BABY_UNTIL or "baby" in circumstances else "child"}
    # A parent may give their own age, and not the baby's.
    return circumstances - {"child"}


def _share_a_word(some: frozenset[str], others: frozenset[str]) -> bool:
    return any(are_alike(one, other) for one in some for other in others)


def conflict(asked: Facets, entry: Facets) -> str | None:
    """Returns the kind of difference that forbids offering the entry, or None."""
    for kind, names in asked.named.items():
        others = entry.named[kind]
        if kind == "circumstances":
            differs = names != others
        elif kind == "changes":
            differs = names != others and (asked.about_medicine or entry.about_medicine)
        else:
            differs = bool(names - others and others - names)
        if differs:
            return kind
    if asked.medicines != entry.medicines:
        return "medicines"
    if asked.doses and entry.doses and asked.doses.isdisjoint(entry.doses):
        return "doses"
    if _share_a_word(asked.present, entry.absent) or _share_a_word(asked.absent, entry.present):
        return "negation"
    return None
