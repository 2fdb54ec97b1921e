"""Finds abnormal readings of glucose, ketones, temperature, oxygen and blood pressure, for the classifier."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf

NEWBORN_YEARS = 0.26
_LABEL_REACH = 45

_NUMBER = re.compile(r"(?<![\da-z.,/:])(\d{1,4}(?:[.,]\d{1,2})?)(?: ?(?:/|over|на|sobre) ?(\d{1,3}))?(?![\d/]|:\d)")
_OTHER_UNIT = re.compile(
    r"[ -]?(?:(?:secs?|mins?|minut\w+|h|hrs?|hours?|days?|nights?|weeks?|wks?|months?|years?|yrs?|yo|times|x|[ap]m|th"
    r"|u|iu|units?|kg|lbs?|mg(?! ?/? ?dl)|ml|g(?! ?/ ?l)|grams?|carbs|points|l|lit(?:re|er|ro)s?"
    r"|horas?|d[ií]as?|semanas?|mes(?:es)?|años?|veces|unidades"
    r"|мин\w*|час\w*|дн\w+|день|сут\w+|недел\w+|месяц\w*|лет|года?|раза?|ед\w*|кг|мг|утра|вечера|ночи)\b"
    r"|[秒天日周月年岁次点号斤片粒个型]|分钟|小时|单位|公斤|毫克|毫升)"
)
_SENTENCE_END = re.compile(r"[.!?]\s|[。;]")
_CHANGE = re.compile(r"\b(?:to|now|then|ahora|a|до|сейчас|теперь)\b|[到至→>]|现在")


@dataclass(frozen=True)
class Scale:
    """A unit, the range of plausible values in it, and its conversion to the unit of the bands."""

    unit: str
    lowest: float
    highest: float
    factor: float = 1
    zero: float = 0


@dataclass(frozen=True)
class Measure:
    label: str
    scales: Sequence[Scale]
    """The units that it comes in. A number with no unit takes the first on which it is plausible."""
    bands: Mapping[str, tuple[float, float]]
    """The abnormal ranges, each without its upper end. They overlap, so that a worse reading is in more."""
    is_pair: bool = False


MEASURES = {
    "glucose": Measure(  # mg/dL
        r"\b(?:glucos|gluc[oó]metr|glucometer|gl[iuy][ck]a?emi|glyc[eé]mi|glicos|sugar|az[uú]car|fingerstick|dexcom"
        r"|libre|cgm|b[gs]l?s?\b|cbg|сахар|глюко|ск\b|гк\b)|zucker|血糖",
        [
            Scale("mmol|毫摩|ммоль", 0.5, 34, 18),
            Scale("mg|мг", 10, 2000),
            Scale("g ?/ ?l", 0.1, 20, 100),
        ],
        {"very low": (0, 54), "low": (0, 70), "high": (250, inf), "very high": (450, inf)},
    ),
    "ketones": Measure(  # mmol/L
        r"\b(?:keton|c[eé]ton|cheton|bhb|кетон|ацетон)|酮",
        [Scale("mmol|毫摩|ммоль", 0, 12), Scale("mg|мг", 5, 200, 0.096)],
        {"high": (1.5, inf), "very high": (3, inf)},
    ),
    "temperature": Measure(  # °C
        r"\b(?:temp|fever|febr|febb|fieb|fi[eè]vre|t[h]?erm[oó]m|calentura|темп|градусник|жар|[tт]\b)|体温|烧|[发高低]热|[肛耳腋额]温",
        [Scale(r"°? ?[cс]\b|°|度|deg|grad|градус", 28, 45), Scale(r"°? ?f\b|°|fahr|deg", 82, 113, 5 / 9, 32)],
        {"very low": (0, 35), "high": (38, inf), "higher": (39.4, inf), "very high": (40.5, inf)},
    ),
    "oxygen": Measure(  # per cent saturation
        r"\b(?:ox[yií]|s[pa]?[o0]2|o2|sats?\b|satt|satur|pulse ox|сатурац|кислород|пульсоксим)|血氧|氧饱和|指氧",
        [Scale("%", 50, 100)],
        {"very low": (0, 91), "low": (0, 94)},
    ),
    "pressure": Measure(  # mmHg, systolic
        r"\b(?:press|bp\b|systolic|presi[oó]n|tensi[oó]n|ta\b|давлени|ад\b|тонометр)|blutdruck|血压|高压|收缩压",
        [Scale("mm ?hg|мм", 45, 320), Scale("kpa", 6, 42, 7.5)],
        {"very low": (0, 80), "low": (0, 91), "high": (180, inf), "very high": (200, inf)},
        is_pair=True,
    ),
}
_LABELS = re.compile("|".join(f"(?P<{name}>{measure.label})" for name, measure in MEASURES.items()))

EVIDENCE = (
    *(f"{name} {band}" for name, measure in MEASURES.items() for band in measure.bands),
    "fever in a newborn",
    "any extreme reading",
)


def find_evidence(normalised: str, age: float | None = None) -> list[str]:
    """Returns the members of `EVIDENCE` that hold for a text. Negation and tense are left to the classifier."""
    found = {
        f"{name} {band}"
        for name, value in _readings(normalised)
        for band, (low, high) in MEASURES[name].bands.items()
        if low <= value < high
    }
    if "temperature high" in found and age is not None and age < NEWBORN_YEARS:
        found.add("fever in a newborn")
    if any("very" in one or "newborn" in one for one in found):
        found.add("any extreme reading")
    return sorted(found)


def _readings(text: str) -> Iterator[tuple[str, float]]:
    numbers = [number for number in _NUMBER.finditer(text) if not _OTHER_UNIT.match(text, number.end())]
    labels = list(_LABELS.finditer(text)) if numbers else []
    for label, limit in zip(labels, [*(label.start() for label in labels[1:]), len(text)], strict=False):
        name = label.lastgroup or ""
        values = [(number, value) for number in numbers if (value := _value(MEASURES[name], number)) is not None]
        after = list(_introduced(label, limit, values))
        # As in "104 fever" and "39 de fiebre".
        before = [value for number, value in values if 0 <= label.start() - number.end() <= len("% de ")]
        yield from ((name, value) for value in after or before)


def _introduced(label: re.Match[str], limit: int, values: list[tuple[re.Match[str], float]]) -> Iterator[float]:
    """Yields the first value after a label, and those that it changes to: "sugar was 90, now 45"."""
    start = label.end()
    for number, value in values:
        if start <= number.start() < min(limit, start + _LABEL_REACH):
            gap = label.string[start : number.start()]
            if not _SENTENCE_END.search(gap) if start == label.end() else _CHANGE.search(gap):
                yield value
                start = number.end()


def _value(measure: Measure, number: re.Match[str]) -> float | None:
    """Returns the number in the unit of the measure's bands, or None if it is implausible as one."""
    if number[2] and not measure.is_pair:
        return None
    value = float(number[1].replace(",", "."))
    rest = number.string[number.end() : number.end() + 12].lstrip()
    named = [scale for scale in measure.scales if re.match(scale.unit, rest)]
    if rest.startswith("%") and not named:
        return None
    # A pressure with one small number is more likely something else than kilopascals.
    unnamed = measure.scales[:1] if measure.is_pair else measure.scales
    for scale in named or unnamed:
        if scale.lowest <= value <= scale.highest:
            return (value - scale.zero) * scale.factor
    return None
