"""The language of a question, and which helpers read it."""

import re
from functools import cache

from babel import Locale, localedata

from bot.core.permissions import Refusal
from bot.core.translation import N_
from engines.text.segmenter import HAN
from storage.tables.accounts import Volunteer


@cache
def _tags() -> dict[str, str]:
    names = [item for locale in ("en", "zh") for item in Locale(locale).languages.items() if len(item[0]) == 2]
    return {spelling.lower(): tag for tag, name in names for spelling in (tag, name)} | {"英文": "en", "汉语": "zh"}


def parse_languages(text: str) -> list[str]:
    spellings = [word for word in re.split(r"[\s,;，、/]+|\band\b", text.lower()) if word]
    if not spellings or any(spelling not in _tags() for spelling in spellings):
        raise Refusal(N_("Please name the languages with commas between them, like English, Chinese or en, zh."))
    return list(dict.fromkeys(_tags()[spelling] for spelling in spellings))


def language_name(tag: str) -> str:
    """Returns a language's name in that language."""
    return (Locale(tag).display_name if localedata.exists(tag) else None) or tag


def _base(tag: str) -> str:
    return tag.lower().partition("-")[0]


def language_of_question(text: str, askers_language: str) -> str:
    """Returns `zh` for Chinese script, and otherwise the asker's own language."""
    own = _base(askers_language) or "en"
    if HAN.search(text):
        return own if own == "ja" else "zh"
    return "en" if own == "zh" and re.search("[A-Za-z]", text) else own


def reads(volunteer: Volunteer, language: str) -> bool:
    """Returns whether a helper reads a language.

    Someone who has named none is taken to read the language of their Telegram.
    """
    named = [_tags().get(name, name) for name in volunteer.member.languages]
    return language in map(_base, named or [volunteer.language or "en"])
