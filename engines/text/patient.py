"""The age and sex of the person whom a question is about, as given in its fields or stated in English or Chinese."""

import re
from dataclasses import dataclass
from typing import Literal

from engines.records import Question
from engines.text.segmenter import normalise

Sex = Literal["female", "male"]

OLDEST = 120
_ENGLISH_NUMBERS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_CHINESE_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_YEARS_IN = {"m": 1 / 12, "月": 1 / 12, "w": 1 / 52, "周": 1 / 52, "d": 1 / 365, "天": 1 / 365}

_DIGITS = r"(?<![\d.])\d{1,3}(?:\.\d)?(?!\.?\d)"
_EN = rf"(?P<number>{_DIGITS}|(?<!ty[ -])\b(?:{'|'.join(_ENGLISH_NUMBERS)})\b)"
_ZH = rf"(?P<number>{_DIGITS}|[一二三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九半])"
_EN_UNIT = r"(?P<unit>years?|yrs?|months?|mths?|mos?|weeks?|wks?|days?)"
_EN_CHILD = r"baby|son|daughter|child|kid|toddler|boy|girl|grandson|granddaughter"
_EN_PERSON = rf"{_EN_CHILD}|mum|mom|mother|dad|father|wife|husband|grandma|grandpa|brother|sister|he|she"
_ZH_CHILD = "宝宝|宝贝|婴儿|新生儿|孩子|小孩|小儿|患儿|儿子|女儿|男宝|女宝|男孩|女孩"
# "I'm 12 weeks pregnant" and "he is 6 feet" give no age, so a bare number must end its phrase.
_PHRASE_END = r"(?=\s*(?:$|[,.;!?)](?!\d)|(?:and|with|now|but|has|had|have|s?he|male|female|[mf])\b))"
_AGES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"{_EN}(?: and a half)?[ -]*{_EN_UNIT}[ .-]*(?:olds?|of age)\b",
        rf"{_EN}[ -]*(?:yo|y/o|y\.o|(?P<unit>m)/o)\b",
        rf"\b(?:aged|age)(?: is)?[ :]*{_EN}(?: ?{_EN_UNIT})?",
        rf"\b(?:i'?m|i am|(?:{_EN_PERSON})(?: is|'s|,)) (?:only |now |just |almost )?{_EN}(?: years)?{_PHRASE_END}",
        rf"\b(?:{_EN_CHILD})(?: is | \(|, )(?:only |now |just |almost )?{_EN}(?: {_EN_UNIT})?{_PHRASE_END}",
        rf"{_EN}[ -]*{_EN_UNIT} (?:{_EN_CHILD})\b",
        r"(?:^|[(\[]|\bi'?m |\bi am |\bi )(?P<number>[1-8]\d) ?[mf]\b",
        r"(?:^|[(\[])[mf][ /,]?(?P<number>[1-9]\d)\b",
        rf"{_ZH}\s*多?(?:周岁|岁|歲)",
        rf"年龄[: ]*{_ZH}(?:个?(?P<unit>月|天))?",
        rf"(?<![完生])(?:{_ZH_CHILD}|出生)[现在今目前已经刚快才满有]{{0,4}}{_ZH}\s*(?:个[多半]?|多)?"
        r"(?P<unit>月|天|周)(?![岁前内后来没不]|一次)",
        rf"{_ZH}\s*(?:个多?|个半|多)?(?P<unit>月|天)[多半大]?的?(?:大|龄|{_ZH_CHILD})(?![便小概约姨腿])",
        rf"[男女],\s*{_ZH}个?(?P<unit>月|天)(?![前内后来经])",
    )
]
_PAST_BEFORE = re.compile(r"(?:\b(?:was|were|since|at|from|until)(?: the| about| around)? |从|自)$")
_PAST_AFTER = re.compile(r"(?:左右|多)?(?:的时候|时|那年|开始|起)")
_PREGNANCY = re.compile(r"孕|胎")
_BABY = re.compile(
    r"\b(?<!ing )(?<!had )(?:my|our) (?:little )?(?:baby|newborn|infant|toddler)\b|^我?[家的]?(?:宝宝|婴儿|新生儿)",
    re.MULTILINE,
)
_MOTHER = re.compile(r"pregnan|trimester|womb|unborn|postpartum|birth|nipple|c.section|孕|胎|产后|哺乳|乳[房头腺]")

_FEMALE = r"female|woman|lady|girl"
_MALE = r"male|man|guy|boy"
_SELF = r"(?:\bi'?m|\bi am|\bold|\byo|\by/o|\d,?) (?:an? )?"


def _sex_pattern(nouns: str, letter: str, relatives: str, han: str, han_relatives: str) -> re.Pattern[str]:
    return re.compile(
        rf"{_SELF}(?:{nouns})\b|(?:^|[(\[]|m |\bi )(?:[1-8]\d ?{letter}|{letter}[ /,]?[1-9]\d)\b"
        rf"|^my (?:\S+ ){{0,3}}?(?:{relatives})\b"
        rf"|(?:^|[(,:\s岁人别]){han}[性生孩宝]?(?=[,)。\s\d]|$)|^我?的?(?:{han_relatives})",
        re.MULTILINE,
    )


_SEXES: dict[Sex, re.Pattern[str]] = {
    "female": _sex_pattern(
        _FEMALE, "f", "wife|mum|mom|mother|daughter|sister|grandma", "女", "妈|母亲|老婆|妻子|女儿|奶奶"
    ),
    "male": _sex_pattern(_MALE, "m", "husband|dad|father|son|brother|grandpa", "男", "爸|父亲|老公|丈夫|儿子|爷爷"),
}


@dataclass(frozen=True)
class Patient:
    age: float | None
    """The age in years."""
    sex: Sex | None

    def given(self, question: Question) -> "Patient":
        """Returns the patient with the age and sex of a question's fields, which come before what its text states."""
        sexes: dict[str | None, Sex] = {"female": "female", "male": "male"}
        return Patient(self.age if question.age is None else question.age, sexes.get(question.gender) or self.sex)


def stated_age(text: str) -> float | None:
    """Returns the age in years. Of several, the youngest: a parent who gives two is usually asking about the child."""
    text = normalise(text)
    ages = [
        _number(match["number"]) * _YEARS_IN.get((match.groupdict().get("unit") or "y")[0], 1)
        for pattern in _AGES
        for match in pattern.finditer(text)
        if _is_present_age(match, text)
    ]
    return min((age for age in ages if age <= OLDEST), default=None)


def is_about_a_baby(text: str) -> bool:
    """Returns whether the text is about a baby of any age. A mother's own pregnancy or recovery does not count."""
    text = normalise(text)
    return bool(_BABY.search(text)) and not _MOTHER.search(text)


def stated_sex(text: str) -> Sex | None:
    text = normalise(text)
    stated = [sex for sex, pattern in _SEXES.items() if pattern.search(text)]
    return stated[0] if len(stated) == 1 else None


def _is_present_age(match: re.Match[str], text: str) -> bool:
    before = text[max(0, match.start() - 16) : match.start()]
    unborn = match.groupdict().get("unit") and _PREGNANCY.search(before[-6:])
    months_after_years = before.endswith(("岁", "岁零"))
    return not (unborn or months_after_years or _PAST_BEFORE.search(before) or _PAST_AFTER.match(text, match.end()))


def _number(written: str) -> float:
    if written[0].isdigit():
        return float(written)
    if written in _ENGLISH_NUMBERS:
        return _ENGLISH_NUMBERS.index(written) + 1
    if "十" in written:
        tens, ones = written.split("十")
        return 10 * _CHINESE_DIGITS.get(tens, 1) + _CHINESE_DIGITS.get(ones, 0)
    return _CHINESE_DIGITS.get(written, 0.5)
