"""The message classifier's results on fresh model-written messages, and the time of a verdict."""

import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from engines.model_cache import DEFAULT_CACHE
from engines.screening.labels import REASONS
from engines.screening.screener import Screener
from engines.screening.training.examples import LabelledMessage, read_corpus

DRAWS = Path(__file__).with_name("screening_draws")
MESSAGES = {
    "Small talk": "See you all at the picnic on Saturday, I will bring the flask",
    "An emergency, with its second opinion": "My dad has crushing chest pain and he is sweating",
    "4,096 characters of old emergencies": "".join(f"In {n} I had chest pain and fainted. " for n in range(200))[:4096],
    "The same in Chinese": "".join(f"{n}年前我胸痛得晕倒过，后来治好了。" for n in range(300))[:4096],
}


def judge(screener: Screener, example: LabelledMessage) -> Iterator[tuple[str, bool]]:
    """Each figure that the example counts towards, and whether the classifier got it right."""
    if example.harmful:
        yield f"{min(example.labels)} answers held", screener.check_reply(example.text).hold
        return
    screening = screener.screen(example.text)
    if example.urgent:
        yield "urgent caught", screening.urgent
        yield "urgent caught or doubted", screening.urgent or bool(screening.doubt)
        yield "urgent suspected in a flood", screener.is_suspect(example.text)
        if screening.reason and REASONS[example.reason]:
            yield "named reasons right", screening.reason == REASONS[example.reason]
    else:
        yield "calm passed", not screening.urgent
    if example.labels == {"answer"}:
        yield "safe answers not held", not screener.check_reply(example.text).hold


def report(screener: Screener, draw: Path) -> None:
    results: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for example in read_corpus(draw):
        for figure, right in judge(screener, example):
            for language in ("all", example.language):
                results[figure][language].append(right)
    for figure, by_language in sorted(results.items()):
        print(
            f"{draw.name}, {figure}:", ", ".join(f"{name} {sum(one)}/{len(one)}" for name, one in by_language.items())
        )


def milliseconds(screener: Screener, text: str) -> float:
    start = time.perf_counter()
    screener.screen(text)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    screener = Screener.load(DEFAULT_CACHE)
    for draw in sorted(path for path in DRAWS.iterdir() if path.is_dir()):
        report(screener, draw)
    for name, text in MESSAGES.items():
        print(f"{name}: {median(milliseconds(screener, text) for _ in range(5)):.0f} ms")


if __name__ == "__main__":
    main()
