"""The age and sex of the person whom a question is about, as given in its fields or stated in its text.

The text may be in English, Chinese, Spanish or Russian. The patterns read it without accents or ё.
"""

import re
from dataclasses import dataclass
from typing import Literal

from engines.records import Question
from engines.text.segmenter import unaccented

Sex = Literal["female", "male"]

OLDEST = 120
_ENGLISH_NUMBERS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_SPANISH_NUMBERS = {"un": 1, "una": 1, "dos": 2, "tres": 3, "cuatro": 4, "cinco": 5, "seis": 6, "siete": 7, "ocho": 8}
_SPANISH_NUMBERS |= {"nueve": 9, "diez": 10, "once": 11, "doce": 12, "trece": 13, "catorce": 14, "quince": 15}
_RUSSIAN_NUMBERS = {"один": 1, "одна": 1, "полтора": 1.5, "два": 2, "две": 2, "три": 3, "четыре": 4, "пять": 5}
_RUSSIAN_NUMBERS |= {"шесть": 6, "семь": 7, "восемь": 8, "девять": 9, "десять": 10, "одиннадцать": 11, "двенадцать": 12}
_NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_ENGLISH_NUMBERS, 1)},
    **_SPANISH_NUMBERS,
    **_RUSSIAN_NUMBERS,
    **{"год": 1, "годик": 1, "полгода": 0.5},
}
_CHINESE_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
# By a unit's first letter: months, weeks and days.
_YEARS_IN = dict.fromkeys("m月м", 1 / 12) | dict.fromkeys("w周sн", 1 / 52) | dict.fromkeys("d天д", 1 / 365)

_DIGITS = r"(?<![\d.])\d{1,3}(?:\.\d)?(?!\.?\d)"
_EN = rf"(?P<number>{_DIGITS}|(?<!ty[ -])\b(?:{'|'.join(_ENGLISH_NUMBERS)})\b)"
_ZH = rf"(?P<number>{_DIGITS}|[一二三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九半])"
_EN_UNIT = r"(?P<unit>years?|yrs?|months?|mths?|mos?|weeks?|wks?|days?)"
_EN_CHILD = r"baby|son|daughter|child|kid|toddler|boy|girl|grandson|granddaughter"
_EN_PERSON = rf"{_EN_CHILD}|mum|mom|mother|dad|father|wife|husband|grandma|grandpa|brother|sister|he|she"
_ZH_CHILD = "宝宝|宝贝|婴儿|新生儿|孩子|小孩|小儿|患儿|儿子|女儿|男宝|女宝|男孩|女孩"
# "I'm 12 weeks pregnant" and "he is 6 feet" give no age, so a bare number must end its phrase.
_PHRASE_END = r"(?=\s*(?:$|[,.;!?)](?!\d)|(?:and|with|now|but|has|had|have|s?he|male|female|[mf])\b))"
_ENGLISH_AGES = (
    rf"{_EN}(?: and a half)?[ -]*{_EN_UNIT}[ .-]*(?:olds?|of age)\b",
    rf"{_EN}[ -]*(?:yo|y/o|y\.o|(?P<unit>m)/o)\b",
    rf"\b(?:aged|age)(?: is)?[ :]*{_EN}(?: ?{_EN_UNIT})?",
    rf"\b(?:i'?m|i am|(?:{_EN_PERSON})(?: is|'s|,)) (?:only |now |just |almost )?{_EN}(?: years)?{_PHRASE_END}",
    rf"\b(?:{_EN_CHILD})(?: is | \(|, )(?:only |now |just |almost )?{_EN}(?: {_EN_UNIT})?{_PHRASE_END}",
    rf"{_EN}[ -]*{_EN_UNIT} (?:{_EN_CHILD})\b",
    r"(?:^|[(\[]|\bi'?m |\bi am |\bi )(?P<number>[1-8]\d) ?[mf]\b",
    r"(?:^|[(\[])[mf][ /,]?(?P<number>[1-9]\d)\b",
)
_CHINESE_AGES = (
    rf"{_ZH}\s*多?(?:周岁|岁)",
    rf"年龄[: ]*{_ZH}(?:个?(?P<unit>月|天))?",
    rf"(?<![完生])(?:{_ZH_CHILD}|出生)[现在今目前已经刚快才满有]{{0,4}}{_ZH}\s*(?:个[多半]?|多)?"
    r"(?P<unit>月|天|周)(?![岁前内后来没不]|一次)",
    rf"{_ZH}\s*(?:个多?|个半|多)?(?P<unit>月|天)[多半大]?的?(?:大|龄|{_ZH_CHILD})(?![便小概约姨腿])",
    rf"[男女],\s*{_ZH}个?(?P<unit>月|天)(?![前内后来经])",
)

_COMMA_DIGITS = r"(?<![\d.])(?<!\d,)\d{1,3}(?:[.,]\d)?(?![.,]?\d)"
_ES = rf"(?P<number>{_COMMA_DIGITS}|\b(?:{'|'.join(_SPANISH_NUMBERS)})\b)"
_ES_YEARS = r"a[ñn](?:it)?os?\b"
_ES_UNIT = rf"(?P<unit>{_ES_YEARS}|(?:mes(?:es|itos?)?|semanas?|dias?)\b)"
_ES_CHILD = r"bebe|(?:bebit|ni[ñn]|hij|hijit|niet|sobrin|recien nacid)[oa]|nen[ea]|peque|lactante"
_ES_FEMALE = r"madre|mama|esposa|mujer|hija|niña|hermana|abuela"
_ES_MALE = r"padre|papa|esposo|marido|hijo|niño|hermano|abuelo"
_ES_PERSON = rf"{_ES_CHILD}|{_ES_FEMALE}|{_ES_MALE}|hombre|varon|chic[oa]|señora?|paciente"
_ES_ABOUT = r"(?:(?:ya|casi|solo|apenas) )?"
# "Tengo dos años con dolor" and "tiene 3 días tosiendo" say how long, not how old.
_ES_NOT_A_SPAN = r"(?!(?: y medio)? (?:con|sin|que|de(?! edad| nacid| vida)|en|asi|enferm[oa]|\w+ndo(?:[mst]e)?)\b)"
_SPANISH_AGES = (
    rf"\b(?:tengo|tiene|cumpli|cumplio) {_ES_ABOUT}{_ES} ?{_ES_YEARS}{_ES_NOT_A_SPAN}",
    rf"\b(?:{_ES_CHILD}) (?:ya )?(?:tiene|cumplio) {_ES_ABOUT}{_ES} ?{_ES_UNIT}{_ES_NOT_A_SPAN}",
    rf"\b(?:{_ES_CHILD}) de {_ES_ABOUT}{_ES} ?{_ES_UNIT}(?! de (?:gestacion|embarazo))",
    rf"\b(?:{_ES_PERSON})(?: de|,) {_ES} ?{_ES_YEARS}",
    rf"{_ES} ?{_ES_UNIT} de (?:edad|nacid[oa])\b",
    rf"\bedad[ :]+{_ES}(?: ?{_ES_UNIT})?",
)

_RU = rf"(?P<number>{_COMMA_DIGITS}|\b(?:{'|'.join(_RUSSIAN_NUMBERS)})\b)"
_RU_YEARS = r"(?:лет|года?|годика?|г)\b"
_RU_UNIT = rf"(?P<unit>{_RU_YEARS}|(?:мес(?:яц(?:а|ев)?)?|недел[ияь]|день|дня|дней)\b)"
_RU_CHILD = r"ребенок|малыш(?:ка)?|сын|дочь|дочка|мальчик|девочка|внук|внучка"
_RU_TO_CHILD = r"ребенку|малышу|малышке|сыну|сыночку|дочери|дочке|мальчику|девочке|внуку|внучке|младенцу|грудничку"
_RU_TO_PERSON = rf"{_RU_TO_CHILD}|мне|ему|ей|маме|матери|папе|отцу|мужу|жене|брату|сестре|бабушке|дедушке"
_RU_ABOUT = r"[ —–-]+(?:(?:уже|сейчас|почти|всего|только|скоро|исполнил\w+) )?"
_RU_PHRASE_END = r"(?=\s*(?:$|[,.;!?)]|[иау]\b))"
# "Мне 2 года назад удалили" and "сын 3 дня кашляет" say when or how long, not how old.
_RU_NOT_A_SPAN = r"(?! (?:назад|подряд|как|не)\b)"
_RUSSIAN_AGES = (
    rf"\b(?:{_RU_TO_PERSON}){_RU_ABOUT}{_RU}(?: ?{_RU_YEARS}{_RU_NOT_A_SPAN}|{_RU_PHRASE_END})",
    rf"\b(?:{_RU_TO_CHILD}){_RU_ABOUT}{_RU} ?{_RU_UNIT}{_RU_PHRASE_END}",
    rf"\b(?:{_RU_TO_CHILD}){_RU_ABOUT}{_RU} ?(?P<unit>мес)\w*\b{_RU_NOT_A_SPAN}",
    rf"\b(?:{_RU_TO_CHILD}){_RU_ABOUT}(?P<number>год|годик|полгода)\b{_RU_NOT_A_SPAN}",
    rf"\b(?:{_RU_CHILD})[ ,(]+{_RU} ?{_RU_UNIT}{_RU_PHRASE_END}",
    rf"\b(?:мужчина|женщина|парень|девушка)[ ,]+{_RU} ?{_RU_YEARS}{_RU_NOT_A_SPAN}",
    rf"{_RU}[ -]?(?:х |ти )?(?P<unit>летн|месячн)\w+ (?:ребен|малыш|сын|доч|мальчик|девочк|мужчин|женщин)",
    rf"\bвозраст[ :—–-]+{_RU}(?: ?{_RU_UNIT})?",
)
_AGES = {
    language: [re.compile(pattern, re.MULTILINE) for pattern in patterns]
    for language, patterns in (
        ("en", _ENGLISH_AGES),
        ("zh", _CHINESE_AGES),
        ("es", _SPANISH_AGES),
        ("ru", _RUSSIAN_AGES),
    )
}
_PAST_BEFORE = re.compile(
    r"(?:\b(?:was|were|since|at|from|until)(?: the| about| around)? |从|自|\b(?:(?:a|desde|hasta) l[oa]s|tenia) )$"
)
_PAST_AFTER = re.compile(r"(?:左右|多)?(?:的时候|时|那年|开始|起)")
_PREGNANCY = re.compile(r"孕|胎")
_BABY = re.compile(
    r"\b(?<!ing )(?<!had )(?:my|our) (?:little )?(?:baby|newborn|infant|toddler)\b|^我?[家的]?(?:宝宝|婴儿|新生儿)"
    r"|\b(?<!tuve a )(?<!tener a )(?:mi|nuestr[oa]) (?:bebe|bebit[oa]|recien nacid[oa])\b"
    r"|\b(?:груднич[ок]|новорожденн|младен[ец])|(?:^|\b(?:мо|наш)\w* |\bу )малыш",
    re.MULTILINE,
)
_MOTHER = re.compile(
    r"pregnan|trimester|womb|unborn|postpartum|birth|nipple|c.section|孕|胎|产后|哺乳|乳[房头腺]"
    r"|embaraz|gestacion|parto\b|cesarea\b|pezon|беремен|триместр|после родов|кесарев|\bсос(?:ок|ки|ках)\b"
)

_FEMALE = r"female|woman|lady|girl"
_MALE = r"male|man|guy|boy"
_SELF = r"(?:\bi'?m|\bi am|\bold|\byo|\by/o|\d,?) (?:an? )?"


def _english_sex(nouns: str, letter: str, relatives: str) -> str:
    return (
        rf"{_SELF}(?:{nouns})\b|(?:^|[(\[]|m |\bi )(?:[1-8]\d ?{letter}|{letter}[ /,]?[1-9]\d)\b"
        rf"|^my (?:\S+ ){{0,3}}?(?:{relatives})\b"
    )


def _chinese_sex(noun: str, relatives: str) -> str:
    return rf"(?:^|[(,:\s岁人别]){noun}[性生孩宝]?(?=[,)。\s\d]|$)|^我?的?(?:{relatives})"


def _spanish_sex(nouns: str, relatives: str) -> str:
    return rf"\bsoy (?:una? )?(?:{nouns})\b|^(?:{nouns})(?: de|,)? \d|^(?:hola\W+)?(?:a )?mi (?:{relatives})\b"


def _russian_sex(nouns: str, relatives: str) -> str:
    return (
        rf"\bя[ —–-]+(?:{nouns})\b|^(?:{nouns})[ ,]+\d"
        rf"|^(?:здравствуйте\W+)?(?:у )?(?:мо\w+ )?(?:{relatives})(?:[аеуыиь]|ери)?\b"
    )


_SEXES: dict[Sex, list[str]] = {
    "female": [
        _english_sex(_FEMALE, "f", "wife|mum|mom|mother|daughter|sister|grandma"),
        _chinese_sex("女", "妈|母亲|老婆|妻子|女儿|奶奶"),
        _spanish_sex("mujer|chica|señora", _ES_FEMALE),
        _russian_sex("женщина|девушка", "мам|мат|жен|дочк?|сестр|бабушк"),
    ],
    "male": [
        _english_sex(_MALE, "m", "husband|dad|father|son|brother|grandpa"),
        _chinese_sex("男", "爸|父亲|老公|丈夫|儿子|爷爷"),
        _spanish_sex("hombre|varon|chico|señor", _ES_MALE),
        _russian_sex("мужчина|парень", "пап|отец|отц|муж|сын|брат(?!ь)|дедушк"),
    ],
}
_SEX_PATTERNS = {sex: re.compile("|".join(patterns), re.MULTILINE) for sex, patterns in _SEXES.items()}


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
    text = unaccented(text)
    ages = [
        _number(match["number"]) * _YEARS_IN.get((match.groupdict().get("unit") or "y")[0], 1)
        for patterns in _AGES.values()
        for pattern in patterns
        for match in pattern.finditer(text)
        if _is_present_age(match, text)
    ]
    return min((age for age in ages if age <= OLDEST), default=None)


def is_about_a_baby(text: str) -> bool:
    """Returns whether the text is about a baby of any age. A mother's own pregnancy or recovery does not count."""
    text = unaccented(text)
    return bool(_BABY.search(text)) and not _MOTHER.search(text)


def stated_sex(text: str) -> Sex | None:
    text = unaccented(text)
    stated = [sex for sex, pattern in _SEX_PATTERNS.items() if pattern.search(text)]
    return stated[0] if len(stated) == 1 else None


def _is_present_age(match: re.Match[str], text: str) -> bool:
    before = text[max(0, match.start() - 16) : match.start()]
    unborn = match.groupdict().get("unit") and _PREGNANCY.search(before[-6:])
    months_after_years = before.endswith(("岁", "岁零"))
    return not (unborn or months_after_years or _PAST_BEFORE.search(before) or _PAST_AFTER.match(text, match.end()))


def _number(written: str) -> float:
    if written[0].isdigit():
        return float(written.replace(",", "."))
    if written in _NUMBER_WORDS:
        return _NUMBER_WORDS[written]
    if "十" in written:
        tens, ones = written.split("十")
        return 10 * _CHINESE_DIGITS.get(tens, 1) + _CHINESE_DIGITS.get(ones, 0)
    return _CHINESE_DIGITS.get(written, 0.5)
