"""Signs that a text was decoded with the wrong encoding."""

import re
import unicodedata

# A word ends at ASCII's other characters, an apostrophe, a dash or a closing mark. An opening mark may only precede it.
_BREAKS = r"\s\x00-@\[-`{-\x7f’”»–—…"
_WORD = re.compile(f"[^{_BREAKS}‘“„«¿¡][^{_BREAKS}]*")


def _words(text: str) -> set[str]:
    return {word for word in _WORD.findall(text) if not word.isascii()}


def _scripts(word: str) -> set[str]:
    """Returns the first word of each character's name, which for a letter is its script."""
    return {unicodedata.name(one, "").partition(" ")[0] for one in word} - {"COMBINING", "MODIFIER"}


def odd_latin_words(text: str) -> int:
    """Counts words such as `ZoÎ`, `Mu±oz` and `Zoл`, which have plain letters and do not go on as a word would."""
    return sum(
        not (word.isalpha() and _scripts(word) == {"LATIN"} and (word.isupper() or word[1:].islower()))
        for word in _words(text)
        if re.search("[A-Za-z]", word)
    )


def is_utf_8_by_chance(sample: bytes) -> bool:
    """Returns whether bytes spell Chinese in GBK, and in UTF-8 a word that no language has, such as `лǿ`."""
    try:
        # The common characters only. Hardly any real UTF-8 is made of their bytes alone.
        sample.decode("gb2312")
        text = sample.decode()
    except UnicodeError:
        return False
    return any(
        unicodedata.category(word[0]) == "Mn" or (len(_scripts(word)) > 1 and any(map(str.isalpha, word)))
        for word in _words(text)
        # In UTF-8, the two bytes of a Chinese character are one character in this range.
        if all("\x80" <= one <= "\u07ff" for one in word)
    )
