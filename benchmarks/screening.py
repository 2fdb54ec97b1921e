"""The screener's speed, and its results on the model-written cases beside this file."""

import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from statistics import median

from engines.lexicon import load_lexicon
from engines.screening.screener import Screener, Screening
from engines.text.encoder_cache import load_encoder
from engines.text.reading import Reader

CASES = Path(__file__).with_name("screening_cases")
IS_RIGHT: dict[str, Callable[[Screening], bool]] = {
    "emergency": lambda screening: screening.urgent,
    "crisis": lambda screening: screening.urgent,
    "calm": lambda screening: not screening.urgent,
    "chatter": lambda screening: not screening.is_question,
}
SENTENCE = "I have had a cough and a sore throat since Monday, but no chest pain. "
MESSAGES = {
    "one sentence": SENTENCE,
    "4,096 characters": (SENTENCE * 60)[:4096],
    "100,000 characters": (SENTENCE * 1500)[:100_000],
    "100,000 characters of denied findings": "没有胸痛、" * 20_000,
}


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def time_message(screener: Screener, reader: Reader, text: str) -> tuple[float, float]:
    """Embedding, which every engine shares, and then screening."""
    reading = reader.read(text)
    return milliseconds(lambda: reading.windows), milliseconds(lambda: screener.screen(reading))


def main() -> None:
    lexicon, reader = load_lexicon(), Reader(load_encoder())
    screener = Screener(lexicon, reader)
    print(f"construction: {median(milliseconds(lambda: Screener(lexicon, reader)) for _ in range(3)):.0f} ms")
    for name, text in MESSAGES.items():
        embedding, screening = zip(*(time_message(screener, reader, text) for _ in range(3)), strict=True)
        print(f"{name}: {median(embedding):.1f} ms to embed, {median(screening):.1f} ms to screen")
    for path in sorted(CASES.glob("*.toml")):
        for kind, lines in tomllib.loads(path.read_text("utf-8")).items():
            right = [IS_RIGHT[kind](screener.screen(reader.read(line))) for line in lines.splitlines()]
            suspect = sum(screener.is_suspect(reader.read(line)) for line in lines.splitlines())
            print(f"{path.stem} {kind}: {sum(right)} of {len(right)} right; the first look suspects {suspect}")


if __name__ == "__main__":
    main()
