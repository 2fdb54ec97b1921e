"""Which encoding a CSV file is in. docs/importing.md has the comparison behind the detector and its limits."""

import codecs
import re
from dataclasses import dataclass

import chardet

from engines.errors import CareRelayError

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
CODE_PAGES = (
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", "cp874", "koi8-r", "cp866", "cp850"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "iso8859-2", "mac-roman"),
)

# chardet's score for a code page is low even when it is right, so it counts together with its lead over the best
# reading that gives other text. Each limit is (least score, least lead).
SURE = (0.2, 1.1)
SURE_OF_COMMON = {"cp1252": (0.01, 1.1), "gb18030": (0.055, 3.5)}
# A few Chinese words often score as well in EUC-JP, in which spreadsheets do not save.
WEIGHTS = {"euc_jis_2004": 0.25}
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
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=max(len(sample), 1),
        include_encodings=UNICODE + CODE_PAGES,
        compat_names=False,
        no_match_encoding=None,
    )
    scores = {name: one["confidence"] * WEIGHTS.get(name, 1) for one in guesses if (name := one["encoding"])}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    best = ranked[0] if ranked else ""
    has_mark = sample.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if given and (best in ("ascii", *CODE_PAGES, "") or (given.for_one_file and not has_mark)):
        return given.name
    if best in UNICODE:
        return "utf-8" if best == "ascii" else best
    if best:
        text = sample.decode(best, "replace")
        alike = [name for name in scores if sample.decode(name, "replace") == text]
        rival = max((score for name, score in scores.items() if name not in alike), default=0)
        for name, (score, lead) in [*SURE_OF_COMMON.items(), (best, SURE)]:
            if name in alike and scores[best] >= max(score, lead * rival) and not _MIXED.search(text):
                return name
    likeliest = f" (the likeliest are {', '.join(ranked[:3])})" if best else ""
    raise ValueError(f'its encoding is not certain; name it with --encoding{likeliest}, or save it as "CSV UTF-8"')
