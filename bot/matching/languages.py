"""The language of a question, and which helpers read it."""

import re
from functools import cache

from babel import Locale, localedata

from bot.core.permissions import Refusal
from bot.core.translation import N_
from engines.text.language import COMMON, detect_language
from storage.tables.accounts import Volunteer

_OTHER_NAMES = {"英文": "en", "汉语": "zh", "ingles": "en", "espanol": "es", "castellano": "es"}


@cache
def _tags() -> dict[str, str]:
    names = [item for locale in COMMON for item in Locale(locale).languages.items() if len(item[0]) == 2]
    return {spelling.lower(): tag for tag, name in names for spelling in (tag, name)} | _OTHER_NAMES


def parse_languages(text: str) -> list[str]:
    spellings = [word for word in re.split(r"[\s,;，、/]+|\b(?:and|y|e|и)\b", text.lower()) if word]
    if not spellings or any(spelling not in _tags() for spelling in spellings):
        raise Refusal(N_("Please name the languages with commas between them, like English, Chinese or en, zh."))
    return list(dict.fromkeys(_tags()[spelling] for spelling in spellings))


def language_name(tag: str, locale: str = "") -> str:
    """Returns a language's name in the language `locale`, or else in its own."""
    return (Locale(tag).get_display_name(locale or tag) if localedata.exists(tag) else None) or tag


def _base(tag: str) -> str:
    return tag.lower().partition("-")[0]


def language_of_question(text: str, askers_language: str) -> str:
    """Returns the language of the words, or the asker's own if they are too few to tell."""
    return detect_language(text, _base(askers_language) or "en")


def reads(volunteer: Volunteer, language: str) -> bool:
    """Returns whether a helper reads a language.

    Someone who has named none is taken to read the language of their Telegram.
    """
    named = [_tags().get(name, name) for name in volunteer.member.languages]
    return language in map(_base, named or [volunteer.language or "en"])
