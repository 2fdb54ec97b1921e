"""Measures the library's matcher on a file of repeated questions, and its speed among 5,000 entries.

python -m benchmarks.library ../shared/data/repeats/tune.jsonl.gz
"""

import gzip
import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

import numpy as np
import psutil

from engines.arrays import unit
from engines.library.matcher import LibraryMatcher
from engines.resources import TextResources
from engines.text.encoder_cache import load_encoder

ENTRIES = 5000
LOOKUPS = 100


def measure(rows: list[dict[str, str]], resources: TextResources) -> dict[str, float]:
    """Returns the figures. Four fifths of the questions have an entry, and the rest must find none."""
    process = psutil.Process()
    known, unknown = rows[: len(rows) * 4 // 5], rows[len(rows) * 4 // 5 :]
    texts = [row["text"] for row in known]
    vectors = np.array([resources.reader.encoder.embed(text) for text in texts])
    before = process.memory_info().rss
    matcher = LibraryMatcher.load(resources)
    same, different, new = (
        [matcher.suggest(resources.reader.read(row[wording]), texts, vectors) for row in part]
        for part, wording in ((known, "same"), (known, "different"), (unknown, "same"))
    )
    found = mean([one.index for one in shown[:1]] == [n] for n, shown in enumerate(same))
    refused = mean(all(one.index != n for one in shown) for n, shown in enumerate(different))
    figures = {
        "same question found": found,
        "look-alike refused": refused,
        "their mean": (found + refused) / 2,
        "new question left alone": mean(not shown for shown in new),
        "same question close": mean(any(one.close and one.index == n for one in s) for n, s in enumerate(same)),
        "look-alike close": mean(any(one.close and one.index == n for one in s) for n, s in enumerate(different)),
        "added memory, MB": (process.memory_info().rss - before) / 1e6,
    }

    # Copies that differ by a number fill the short list with near entries, none of them cached: the slowest case.
    rows_of = np.arange(ENTRIES) % len(texts)
    many = [f"{texts[row]} {n}" for n, row in enumerate(rows_of)]
    noise = np.random.default_rng(0).normal(0, 0.005, (ENTRIES, vectors.shape[1]))
    many_vectors, times = unit(vectors[rows_of] + noise), []
    for row in known[:LOOKUPS]:
        start = time.process_time()
        matcher.suggest(resources.reader.read(row["same"]), many, many_vectors)
        times.append((time.process_time() - start) * 1000)
    return figures | {f"lookup, CPU ms, p{share}": float(np.percentile(times, share)) for share in (50, 95, 100)}


def main() -> None:
    with gzip.open(sys.argv[1], "rt", encoding="utf-8") as lines, tempfile.TemporaryDirectory() as data:
        figures = measure([json.loads(line) for line in lines], TextResources.load(load_encoder(), Path(data)))
    for name, value in figures.items():
        print(f"{name:28} {value:.3f}")


if __name__ == "__main__":
    main()
