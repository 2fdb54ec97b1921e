"""Compares words by sound, so that typos, endings and the Cyrillic alphabet do not hide a name."""

import re
import unicodedata
from difflib import SequenceMatcher

from engines.text.segmenter import normalise

_CYRILLIC = "абвгдежзиклмнопрстуфхцчшщъыьэюя"
_LATIN = "abvgdejziklmnoprstufhcccs"
_ROMAN = str.maketrans(dict(zip(_CYRILLIC, [*_LATIN, "", "i", "", "e", "u", "a"], strict=True)))
_SOUNDS = str.maketrans({"k": "c", "y": "i", "w": "v", "z": "s", "x": "cs", "h": ""})
# "amoxicilin" is amoxicillin, but escitalopram is not citalopram: the first letter must agree too.
ALIKE_FROM = 0.82


def plain(text: str) -> str:
    """Returns the text in lower case without accents."""
    letters = unicodedata.normalize("NFKD", normalise(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def sound(word: str) -> str:
    """Returns a key that "amoxicillin", "amoxicilina" and "амоксициллином" share. `word` must be `plain`."""
    key = re.sub(r"(.)\1", r"\1", word.translate(_ROMAN).replace("ph", "f").translate(_SOUNDS))
    return re.sub(r"(?<=.{4})(?:om|[aeiou]s?)$", "", key)


def are_alike(one: str, other: str) -> bool:
    """Returns whether two keys from `sound` are one word, perhaps misspelt."""
    if one == other:
        return True
    if one[:1] != other[:1] or min(len(one), len(other)) < 5 or abs(len(one) - len(other)) > 3:
        return False
    return SequenceMatcher(None, one, other).ratio() >= ALIKE_FROM
