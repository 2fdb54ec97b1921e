"""Embedding an imported history, against transformers in batches. Both read every window of every text."""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.goals import Figure
from benchmarks.public_sets import mixed_community, text_of
from engines.arrays import in_batches
from engines.text.encoder import WINDOW_TOKENS
from engines.text.encoder_cache import DEFAULT_ENCODER, fetch_encoder, load_encoder
from engines.text.reading import Reader
from storage.community import SAVE_EVERY, embed_and_keep
from storage.store import Store

TEXTS = 800
BATCH = 32
GOAL = 2.5


def _batched_transformers() -> Callable[[Sequence[str]], None]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    source = fetch_encoder(DEFAULT_ENCODER)
    tokenizer, model = AutoTokenizer.from_pretrained(source), AutoModel.from_pretrained(source)

    @torch.inference_mode()
    def embed(texts: Sequence[str]) -> None:
        windows = tokenizer(list(texts), truncation=True, max_length=WINDOW_TOKENS + 2, return_overflowing_tokens=True)
        # By length, so that little of a batch is padding.
        for batch in in_batches(sorted(windows["input_ids"], key=len), BATCH):
            model(**tokenizer.pad({"input_ids": batch}, return_tensors="pt"))

    return embed


def time_embedding(data: Path, scratch: Path) -> Figure:
    texts = sorted({text_of(one) for one in mixed_community(data, TEXTS) if one["type"] == "question"}, key=hash)
    reader = Reader(load_encoder())
    with closing(Store(scratch / "embedding")) as store:
        contenders = [lambda part: embed_and_keep(store, reader, part), _batched_transformers()]
        seconds = [0.0, 0.0]
        for part in in_batches(texts, SAVE_EVERY):
            for place, embed in enumerate(contenders):
                started = time.perf_counter()
                embed(part)
                seconds[place] += time.perf_counter() - started
                time.sleep(0.3)  # torch's threads spin for a while
    own, baseline = (len(texts) / one for one in seconds)
    measured = f"{own:.0f} texts a second; {own / baseline:.1f} times"
    beside = f"batched transformers: {baseline:.0f}"
    return Figure("Embedding an imported history", measured, beside, f"{GOAL} times", own >= GOAL * baseline)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(time_embedding(Path(sys.argv[1]), Path(folder)))
