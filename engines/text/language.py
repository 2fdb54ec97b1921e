"""Finds a text's language, with py3langid."""

import threading
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

LONGEST_READ = 600
COMMON = ("en", "es", "ru", "zh")
CLEAR_FROM = 0.7
# A few words fit many languages. Short of a clear winner, the common ones and the writer's own get better odds.
COMMON_ODDS = 50
EXPECTED_ODDS = 2
SURE_FROM = 0.6
# Whoever reads the language can read these varieties of it.
VARIETIES = {"yue": "zh", "wuu": "zh", "ary": "ar", "arz": "ar", "pcm": "en"}

_loading = threading.Lock()


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def detect_language(text: str, expected: str = "") -> str:
    """Returns the code of a text's language, or `expected` if the text does not settle it."""
    with _loading:
        identifier = _identifier()
    odds = dict(identifier.rank(text[:LONGEST_READ].lower()))
    if max(odds.values()) < CLEAR_FROM:
        odds |= {code: odds[code] * COMMON_ODDS for code in {*COMMON, expected} & odds.keys()}
        odds[expected] = odds.get(expected, 0) * EXPECTED_ODDS
    best = max(odds, key=odds.__getitem__)
    code = VARIETIES.get(best, str(best))
    # Other codes of three letters are no language at all, or one that no helper can name.
    return code if len(code) == 2 and odds[best] >= SURE_FROM * sum(odds.values()) else expected
