"""Which encoding a CSV file is in. docs/importing.md has the comparison behind the detector and its limits."""

import codecs
import re
from dataclasses import dataclass

import chardet

from engines.errors import CareRelayError
from storage.importers.spelling import is_utf_8_by_chance, odd_latin_words

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
CODE_PAGES = {
    "gb18030": "simplified Chinese",
    "big5hkscs": "traditional Chinese",
    "cp932": "Japanese Windows",
    "euc_jis_2004": "Japanese Unix",
    "cp949": "Korean",
    "cp874": "Thai",
    "koi8-r": "Russian Unix",
    "cp866": "Russian DOS",
    "cp850": "Western European DOS",
    "cp1250": "Central European Windows",
    "cp1251": "Cyrillic Windows",
    "cp1252": "English or Western European Windows",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "iso8859-2": "Central European Unix",
    "mac-roman": "English or Western European Mac",
}

# chardet's score for a code page is low even when it is right, so it counts together with its lead over the best
# reading that gives other text. Each limit is (least score, least lead).
SURE = (0.2, 1.1)
SURE_OF_COMMON = {"cp1252": (0.01, 1.1), "gb18030": (0.055, 3.5)}
# A few Chinese words often score as well in EUC-JP, in which spreadsheets do not save.
WEIGHTS = {"euc_jis_2004": 0.25}
# Far more files are in these, which counts in the order of the suggestions.
HEAD_START = {"cp1252": 1.5, "gb18030": 1.5}
SPELLING_LENGTH = 20_000
# UTF-8's accents and quotation marks as Windows-1252 shows them, in a file that has rows in both.
_MIXED = re.compile("Ã[\xa0-\xbf]|â€")


@dataclass(frozen=True)
class GivenEncoding:
    """The operator's `--encoding`."""

    name: str
    for_one_file: bool
    """Among several files, it is meant for those that are not in Unicode."""

    def __post_init__(self) -> None:
        try:
            "".encode(self.name)
        except (LookupError, ValueError):
            raise CareRelayError(f"{self.name} is not an encoding. Give one such as big5, cp1251 or utf-8.") from None


def encoding_of(sample: bytes, given: GivenEncoding | None = None) -> str:
    """Returns the encoding of a file that begins with `sample`. Raises ValueError if it is not sure."""
    has_mark = sample.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not (has_mark or b"\0" in sample):
        # Plain rows read the same in every code page, and would drown the few that tell them apart.
        lines = sample.splitlines(keepends=True)
        sample = b"".join(lines[:1] + [line for line in lines[1:] if not line.isascii()])
    scores = _scores(sample)
    best = max(scores, key=scores.__getitem__, default="")
    by_chance = best == "utf-8" and is_utf_8_by_chance(sample)
    if given and (by_chance or best in ("ascii", *CODE_PAGES, "") or (given.for_one_file and not has_mark)):
        return given.name
    if by_chance:
        raise _not_certain(["gb18030", "utf-8"])
    if best in UNICODE:
        return "utf-8" if best == "ascii" else best
    if not best:
        raise _not_certain([])
    texts = {name: sample.decode(name, "replace") for name in scores}
    oddness = {name: odd_latin_words(text[:SPELLING_LENGTH]) for name, text in texts.items()}
    alike = [name for name in scores if texts[name] == texts[best]]
    rival = max((scores[name] for name in scores if name not in alike and oddness[name] <= oddness[best]), default=0)
    for name, (score, lead) in [*SURE_OF_COMMON.items(), (best, SURE)]:
        if name in alike and scores[best] >= max(score, lead * rival) and not _MIXED.search(texts[best]):
            return name
    ranked = sorted(scores, key=lambda name: (oddness[name], -scores[name] * HEAD_START.get(name, 1)))
    raise _not_certain([name for at, name in enumerate(ranked) if texts[name] not in map(texts.get, ranked[:at])])


def _scores(sample: bytes) -> dict[str, float]:
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=max(len(sample), 1),
        include_encodings=(*UNICODE, *CODE_PAGES),
        compat_names=False,
        no_match_encoding=None,
    )
    return {name: one["confidence"] * WEIGHTS.get(name, 1) for one in guesses if (name := one["encoding"])}


def _not_certain(likeliest: list[str]) -> ValueError:
    labelled = ", ".join(f"{name} for {CODE_PAGES.get(name, 'Unicode')}" for name in likeliest[:3])
    hint = f" (likeliest first: {labelled})" if labelled else ""
    return ValueError(f'its encoding is not certain; name it with --encoding{hint}, or save it as "CSV UTF-8"')
