"""Fits the message classifier: `python -m engines.screening.training DATA`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import torch
import typer

from engines.model_cache import DEFAULT_CACHE
from engines.progress import console
from engines.screening.stage import MODEL, NGRAMS, StageFiles
from engines.screening.training.examples import (
    LabelledMessage,
    augment,
    finishing_examples,
    read_corpus,
    read_counselling_set,
    read_records,
    read_safety_set,
)
from engines.screening.training.ngram_fitting import fit_ngrams
from engines.screening.training.thresholds import calibrate
from engines.screening.training.tuning import TunedStage, TuningConfig

SEED = 0
TUNING_CONFIGS = (
    TuningConfig(layers=8, frozen_layers=4, epochs=2, learning_rate=1.2e-3),
    TuningConfig(layers=10, frozen_layers=5, epochs=2, learning_rate=1e-3),
)


def fit_stage(
    files: StageFiles, tuning: TuningConfig, examples: Sequence[LabelledMessage], finishing: Sequence[LabelledMessage]
) -> None:
    console.print(f"Tuning {files.encoder} on {len(examples):,} examples.")
    stage = TunedStage(files.encoder, tuning, SEED, "cuda" if torch.cuda.is_available() else "cpu")
    stage.fit(examples)
    stage.finish(finishing)
    stage.save(files)


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="Holds the public sets safety/ and counsel-chat/.")],
    corpus: Annotated[Path, typer.Option(exists=True)] = Path("corpus"),
    output: Path = MODEL,
    thresholds_only: Annotated[bool, typer.Option(help="Keep the weights, and choose the thresholds again.")] = False,
) -> None:
    examples = read_corpus(corpus) + read_safety_set(data / "safety/train.jsonl.gz")
    examples += read_counselling_set(data / "counsel-chat/train.jsonl.gz")
    talk = [row["text"] for row in read_records(data / "safety/talk.jsonl.gz")]
    output.mkdir(parents=True, exist_ok=True)
    if not thresholds_only:
        fitted = [example for example in examples if not example.held_out]
        training = augment(fitted, SEED)
        finishing = finishing_examples(fitted, training, SEED)
        fit_ngrams(training).save(output / NGRAMS)
        for files, tuning in zip(StageFiles.both(output), TUNING_CONFIGS, strict=True):
            fit_stage(files, tuning, training, finishing)
    calibrate(output, DEFAULT_CACHE, [example for example in examples if example.held_out], talk).save(output)


if __name__ == "__main__":
    typer.run(main)
