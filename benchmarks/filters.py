"""Each filter's time over its pipe, for questions that it has not seen."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.goals import Figure
from benchmarks.harness import COMMAND, environment
from engines.arrays import in_batches
from engines.lexicon.lexicon import BUILT_IN
from engines.text.encoder import Encoder
from engines.text.encoder_cache import load_encoder

WARM_UP = 6
# The contenders take turns, so that a slow spell of the machine's falls on all of them.
QUESTIONS_A_TURN = 50
ANSWER = {"id": "a", "text": "A made-up answer: rest, keep a diary, and see your own doctor if it goes on."}


@contextmanager
def piped(verb: str, data: Path) -> Iterator[Callable[[str], None]]:
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": data.parent}
    with subprocess.Popen([COMMAND, verb], env=environment(DATA=data), **options) as process:

        def ask(text: str) -> None:
            question = {"id": "q", "author": "newcomer", "text": text, "answers": [ANSWER] * (verb == "score")}
            print(json.dumps(question), file=process.stdin, flush=True)
            if not all(
                value != [] and name != "error" for name, value in json.loads(process.stdout.readline()).items()
            ):
                raise SystemExit(f"`carerelay {verb}` gave an error or an empty list.")

        yield ask


def _tuned_voter(folder: Path) -> Callable[[str], object]:
    """What a GPU's fine-tuning adds to a router. It is saved untrained, since the time depends on its shape alone."""
    from engines.routing.training.transformer import TransformerClassifier

    folder.mkdir()
    TransformerClassifier(load_encoder(), len(BUILT_IN), seed=0, device="cpu").export(folder)
    return Encoder(folder, "fine-tuned").embed


def _milliseconds(ask: Callable[[str], object], text: str) -> float:
    started = time.perf_counter()
    ask(text)
    return 1000 * (time.perf_counter() - started)


def _summary(times: Sequence[float]) -> str:
    return f"{statistics.mean(times):.1f} ms, p99 {statistics.quantiles(times, n=100)[-1]:.0f}"


def time_filters(small: Path, large: Path, texts: Sequence[str]) -> Iterator[Figure]:
    from benchmarks.plain_bot import PlainEncoder

    contenders = {"transformers": PlainEncoder(), "tuned": _tuned_voter(small.parent / "tuned")}
    first = {}
    with ExitStack() as pipes:
        for name, data in (("route", small), ("score", small), ("match", small), ("match large", large)):
            contenders[name] = pipes.enter_context(piped(name.split()[0], data))
            first[name] = _milliseconds(contenders[name], texts[0]) / 1000
        times = {name: [] for name in contenders}
        for turn in (texts[1:WARM_UP], *in_batches(texts[WARM_UP:], QUESTIONS_A_TURN)):
            for name, ask in contenders.items():
                times[name] += [_milliseconds(ask, text) for text in turn]
                time.sleep(0.3)  # torch's threads spin for a while
    times = {name: all_times[WARM_UP - 1 :] for name, all_times in times.items()}
    mean = {name: statistics.mean(own) for name, own in times.items()}

    def figure(what: str, name: str, baseline: str, most: float | None = None) -> Figure:
        ratio = mean[name] / mean[baseline]
        label = "one forward pass" if baseline == "transformers" else "300 doctors"
        measured = f"{_summary(times[name])}; {ratio:.2f} times"
        beside = f"{label}: {_summary(times[baseline])}"
        return Figure(what, measured, beside, f"{most} times" if most else "", not most or ratio <= most)

    yield figure("`match`, mean", "match", "transformers", 0.4)
    yield figure("`match`, large synthetic community", "match large", "match", 2)
    yield figure("`route`", "route", "transformers")
    yield figure("What a fine-tuned transformer adds to the router", "tuned", "transformers")
    yield figure("`score`, one answer", "score", "transformers")
    yield Figure("`match`'s first line, large", f"{first['match large']:.0f} s", f"300 doctors: {first['match']:.1f} s")
