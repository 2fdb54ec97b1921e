"""Finds many terms in one pass over a text, whatever their case, accents, spelling variant or ending."""

import re
from collections.abc import Iterable
from functools import lru_cache

import ahocorasick
from Stemmer import Stemmer

from engines.text.segmenter import STOP_WORDS, unaccented

# Shorter stems join unrelated words: "parto" with "parte", and "mano" with the English "man".
SHORTEST_SPANISH_STEM = 5
SHORTEST_RUSSIAN_RESTEM = 4

# Chinese, Japanese, Korean and Thai: a term there may start or end at any character.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_PIECES = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0963])+(?:'[a-z]+)?)|[.,;:!?。、\n]")
_ENDINGS = re.compile(r"(?:(?<=[^siu])s|(?<=[sx])es|(?<=[cs]h)es)$")
_BRITISH = re.compile(r"[ao](?=e[a-z]{2})|(?<=[a-z]{3}o)u(?=r$)|(?<=rh)o(?=ea)")
# The vowel that most cases drop, as in "кашель, кашля" and "почек, почки". Snowball leaves it.
_FLEETING = re.compile(r"(?<=...)(?:[оеь](?=[кнц]$)|е(?=л$))")
# Snowball takes this suffix for a verb's ending, and so would join "простатит" with "простата".
_ITIS = re.compile(r"\w{4,}ит(?=(?:[аеуы]|ом)?$)")


def _english_stem(word: str) -> str:
    word = word.removesuffix("'s").replace("'", "")
    if len(word) > 3 and word not in ("aids", "sars"):
        word = word[:-3] + "y" if word.endswith("ies") and len(word) > 5 else _ENDINGS.sub("", word)
        # "headaches" has lost its e, so "headache" must lose it too.
        word = word[:-1] if word.endswith(("che", "sse")) else word
    return _BRITISH.sub("", word)


def _spanish_stem(word: str) -> str:
    """Returns the stem of a word that has lost its plural s. English passes here too, so most words are left."""
    if not word.endswith(("a", "e", "o")):
        return word
    # A stemmer must not be shared between threads, and one without a cache costs less to make than to use.
    return word[: max(len(Stemmer("spanish", 0).stemWord(word)), SHORTEST_SPANISH_STEM)]


def _russian_stem(word: str) -> str:
    if disease := _ITIS.match(word):
        return disease[0]
    stemmer = Stemmer("russian", 0)
    stem = stemmer.stemWord(word)
    # Snowball cuts "перелома" to "перелом", but "перелом" to "перел". Cutting again makes them meet.
    while SHORTEST_RUSSIAN_RESTEM <= len(shorter := stemmer.stemWord(stem)) < len(stem):
        stem = shorter
    return _FLEETING.sub("", stem)


def _fold_word(word: str) -> str:
    if not "а" <= word[0] <= "я":
        return f" {_spanish_stem(_english_stem(word))} "
    # Russian puts small words inside a phrase freely: "болит у меня голова".
    return "" if word in STOP_WORDS else f" {_russian_stem(word)} "


# Several finders read each question in turn.
@lru_cache(1)
def fold(text: str) -> str:
    """Returns the text's stems, each between spaces so that it matches whole. Punctuation breaks a phrase."""
    pieces = _PIECES.findall(unaccented(text))
    return "".join(run or (_fold_word(word) if word else "|") for run, word in pieces)


class TermFinder:
    def __init__(self, terms: Iterable[str]) -> None:
        self.keys = {term: fold(term) for term in terms}
        """Each term's key. Terms that are spelt alike share one."""
        self._automaton = ahocorasick.Automaton()
        for key in self.keys.values():
            if key.strip("|"):
                self._automaton.add_word(key, key)
        self._automaton.make_automaton()

    def find(self, text: str) -> list[str]:
        """Returns the keys of the terms in a text, in order. One that lies inside a longer one is left out."""
        if not len(self._automaton):
            return []
        spans = sorted((end - len(key), -end, key) for end, key in self._automaton.iter(fold(text)))
        found = []
        reached = -1
        for _, negated_end, key in spans:
            if -negated_end > reached:
                found.append(key)
                reached = -negated_end
        return found
