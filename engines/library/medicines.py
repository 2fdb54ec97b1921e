"""Finds the medicines that a question names, under one name each."""

import re
from collections.abc import Iterable
from pathlib import Path

from engines.library.spelling import are_alike, plain, sound

TABLE = Path(__file__).with_name("medicines.txt")
LETTERS = re.compile(r"[a-zа-я]+")
# The stems of international drug names, as `sound` spells them. They find drugs that no list has.
_STEMS = re.compile(
    r"..(?:pril|sartan|olol|dipin|statin|prasol|nasol|dasol|cilin|micin|ciclin|flocsacin|[aio]vir|[iu]mab|tinib|parin"
    r"|csaban|gliptin|gliflosin|glutid|formin|setron|triptan|asepam|asolam|ocsetin|apin|peridon|profen|cocsib"
    r"|dronat|tiasid|semid|platin|tacsel|rosol|afil|tidin|terol|olon|tason)$"
)
_SHORTEST_MISSPELT = 7
_EVERYDAY_WORDS = {"concert", "concerts", "alive", "lite", "lit"}


class MedicineFinder:
    def __init__(self, further: Iterable[str] = ()) -> None:
        """Makes a finder of the built-in medicines, and of the Chinese names among `further`."""
        self._spelt: dict[str, str] = {}
        self._generic: dict[str, str] = {}
        chinese: dict[str, str] = {}
        for line in TABLE.read_text("utf-8").splitlines():
            names = [] if line.startswith("#") else plain(line).split(", ")
            for name in names:
                self._generic[name] = names[0]
                if LETTERS.fullmatch(name):
                    self._spelt[sound(name)] = sound(names[0])
                else:
                    chinese[name] = sound(names[0])
        self._chinese = {name: name for name in further if re.fullmatch(r"[\u3400-\u9fff]{2,}[^药剂素片]", name)}
        self._chinese |= chinese
        self._pattern = re.compile("|".join(sorted(self._chinese, key=len, reverse=True)))

    def find(self, text: str) -> frozenset[str]:
        """Returns a key for each medicine in a `plain` text."""
        names = {self._chinese[name] for name in self._pattern.findall(text)}
        return frozenset(names.union(filter(None, map(self.name, LETTERS.findall(text)))))

    def word_beside_a_name(self, text: str) -> str | None:
        """Returns what is left of a text that is a medicine's name and at most one more word, and otherwise None."""
        words = text.split()
        rest = [word for word in words if not self.name(plain(word))]
        return "".join(rest) if len(rest) < len(words) <= 2 and not any(map(str.isdigit, text)) else None

    def with_generic_names(self, text: str) -> str:
        """Returns the text with each brand in Latin letters replaced. The encoder does not know what Advil is."""
        return re.sub(r"[A-Za-z]+", lambda word: self._generic.get(word[0].lower(), word[0]), text)

    def name(self, word: str) -> str | None:
        """Returns the key of the medicine that a `plain` word names, if any."""
        key = sound(word)
        if key in self._spelt and word not in _EVERYDAY_WORDS:
            return self._spelt[key]
        if len(key) < _SHORTEST_MISSPELT:
            return None
        # Brands are too much like everyday words to be matched when misspelt: "concerned" is not Concerta.
        misspelt = (name for name in self._spelt.values() if name[:2] == key[:2] and are_alike(key, name))
        return next(misspelt, key if _STEMS.search(key) else None)
