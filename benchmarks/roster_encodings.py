"""How often each encoding detector reads a small roster rightly, refuses it or garbles it.

pip install charset-normalizer faust-cchardet chardetng-py
python -m benchmarks.roster_encodings
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator

import cchardet
import chardet
import chardetng_py
import charset_normalizer
from babel import Locale

from storage.importers.encoding import encoding_of
from tests.storage.importers.rosters import rosters

CODE_PAGES = {
    "zh": "gb18030",
    "zh_Hant": "big5 gbk",
    "ja": "shift_jis euc_jp",
    "ko": "euc_kr",
    "ru": "cp1251 koi8_r",
    "es": "cp1252 mac_roman",
    "fr": "cp1252 mac_roman",
    "de": "cp1252",
    "pt": "cp1252",
    "pl": "cp1250",
    "cs": "cp1250",
    "tr": "cp1254",
    "el": "cp1253",
    "ar": "cp1256",
    "he": "cp1255",
}
EARLIER = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]


def city_rosters(rows: int, count: int) -> Iterator[tuple[str, str]]:
    """Yields rosters whose names are CLDR's names of cities. The importer's limits were not chosen on these."""
    chance = random.Random(0)
    for language, encodings in CODE_PAGES.items():
        cities = sorted(zone["city"] for zone in Locale.parse(language).time_zones.values() if "city" in zone)
        for encoding in encodings.split():
            names = [
                one
                for one in cities
                if not one.isascii() and "?" not in one.encode(encoding, "replace").decode(encoding)
            ]
            for _ in range(count):
                lines = [f"d{row},doctor,{name}\r\n" for row, name in enumerate(chance.choices(names, k=rows))]
                yield "id,role,name\r\n" + "".join(lines), encoding


def normalizer(saved: bytes, **options: object) -> str | None:
    return (match := charset_normalizer.from_bytes(saved, **options).best()) and match.encoding


def if_sure(guess: dict, least: float) -> str | None:
    return guess["encoding"] if (guess["confidence"] or 0) >= least else None


DETECTORS: dict[str, Callable[[bytes], str | None]] = {
    "charset-normalizer, four encodings only": lambda saved: normalizer(saved, cp_isolation=EARLIER, threshold=1),
    "charset-normalizer": normalizer,
    "chardetng": lambda saved: chardetng_py.detect(saved, allow_utf8=True),
    "cchardet, score of 0.9 or more": lambda saved: if_sure(cchardet.detect(saved), 0.9),
    "chardet": lambda saved: if_sure(chardet.detect(saved), 0),
    "chardet, score of 0.2 or more": lambda saved: if_sure(chardet.detect(saved), 0.2),
    "chardet, as the importer uses it": encoding_of,
}


def outcome(detect: Callable[[bytes], str | None], text: str, encoding: str) -> str:
    saved = text.encode(encoding)
    try:
        return "right" if saved.decode(detect(saved) or "none").lstrip("\ufeff") == text else "garbled"
    except (ValueError, LookupError):
        return "refused"


def main() -> None:
    sets = {
        "One person": list(rosters()),
        "One city": list(city_rosters(1, 50)),
        "15 cities": list(city_rosters(15, 10)),
    }
    print("| Right / refused / garbled |", " | ".join(f"{name} ({len(files)})" for name, files in sets.items()), "|")
    print("|---" * (len(sets) + 1) + "|")
    lines = [(name, detect, None) for name, detect in DETECTORS.items()]
    lines += [(f"… of which in {only}", encoding_of, only) for only in ("cp1252", "gb18030")]
    for name, detect, only in lines:
        counts = [
            Counter(outcome(detect, *file) for file in files if only in (None, file[1])) for files in sets.values()
        ]
        print(f"| {name} |", " | ".join(f"{one['right']} / {one['refused']} / {one['garbled']}" for one in counts), "|")


if __name__ == "__main__":
    main()
