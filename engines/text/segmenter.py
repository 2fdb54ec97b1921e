"""Words from text in any script, by jieba for Chinese, and the stop words of the lexicon's four languages."""

import logging
import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import jieba
from opencc import OpenCC

STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split())
HAN = re.compile(r"[\u3400-\u9fff]+")
_RUNS = re.compile(r"[\u3400-\u9fff]+|[^\W_\u3400-\u9fff]+(?:'[a-z]+)?")
_ACCENTED = re.compile("[áéíóúüё]")
_PLAIN_VOWELS = dict(zip("áéíóúüё", "aeiouuе", strict=True))

jieba.setLogLevel(logging.WARNING)


def normalise(text: str) -> str:
    """Returns the text in lower case, with one form of each character and Chinese in Simplified characters."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return text if text.isascii() else HAN.sub(lambda run: _simplifier().convert(run[0]), text)


def unaccented(text: str) -> str:
    """Returns the normalised text without the marks that people leave out. The ñ stays: "uña" is not "una"."""
    return _ACCENTED.sub(lambda vowel: _PLAIN_VOWELS[vowel[0]], normalise(text))


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


class Segmenter:
    def __init__(self, cache: Path, terms: Iterable[str] = ()) -> None:
        """Makes a segmenter that keeps the Chinese ones among `terms` whole."""
        self._terms = [normalise(term) for term in terms if HAN.fullmatch(term)]
        self._jieba = jieba.Tokenizer()
        self._jieba.tmp_dir = str(cache)  # its default is a fixed name in the shared temporary folder
        self._loading = threading.Lock()

    def words(self, text: str) -> list[str]:
        runs = _RUNS.findall(normalise(text))
        return [word for run in runs for word in (self._cut(run) if HAN.match(run) else [run])]

    def _cut(self, run: str) -> list[str]:
        # The dictionary costs a second and 70 MB, which a community without Chinese never pays.
        with self._loading:
            while self._terms:
                self._jieba.add_word(self._terms.pop())
        words: list[str] = self._jieba.lcut(run)
        return words


def content_words(words: Iterable[str]) -> list[str]:
    """Returns the lower-case words that are not stop words. Negations are kept."""
    return [word for word in words if word not in STOP_WORDS]
