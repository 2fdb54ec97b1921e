"""Notices one term swapped for another in the same sentence, for the names that no table has."""

from engines.library.spelling import are_alike, sound
from engines.library.wording import token_ids
from engines.text.encoder import Encoder

MOST_WORDS, MOST_HAN = 2, 5
SYNONYMS_FROM = 0.75


def swapped_terms(asked: list[str], entry: list[str]) -> tuple[str, str] | None:
    """Returns the short phrase in which two lists of words differ, from each, if that is their only difference."""
    start = _shared_start(asked, entry)
    end = _shared_start(asked[start:][::-1], entry[start:][::-1])
    one, other = (_short_phrase(words[start : len(words) - end]) for words in (asked, entry))
    return (one, other) if one and other and start + end >= 2 else None


def _shared_start(some: list[str], others: list[str]) -> int:
    pairs = list(zip(some, others, strict=False))
    return next((n for n, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _short_phrase(words: list[str]) -> str:
    if all(word >= "\u3400" for word in words):
        return "".join(words) if len(words) <= MOST_HAN else ""
    return " ".join(words) if len(words) <= MOST_WORDS else ""


def are_different_terms(one: str, other: str, encoder: Encoder) -> bool:
    """Returns whether both phrases hold a rare word, and are neither synonyms nor spellings of each other."""
    # An everyday word, such as "can" or "should", is one token.
    if any(len(token_ids(phrase, encoder)) <= len(phrase.split()) for phrase in (one, other)):
        return False
    return not are_alike(sound(one), sound(other)) and float(encoder.embed(one) @ encoder.embed(other)) < SYNONYMS_FROM
