"""Prints the router's cross-validated figures, some of which are in docs/engines/routing.md.

    python -m benchmarks.routing DATA SET...

Each DATA/SET/train.jsonl.gz is a community file with departments. Every fifth question is held out.
"""

import random
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Annotated

import numpy as np
import typer

from benchmarks.public_sets import read_records
from engines.lexicon import Lexicon, load_lexicon
from engines.progress import with_progress
from engines.records import Department, Question
from engines.routing.engine import RoutingEngine
from engines.routing.router import Router
from engines.text.encoder_cache import load_encoder
from engines.text.reading import Reader
from engines.trainable import Example, Figures

SIZES = (50, 200, 1000)
HELD_OUT_EVERY = 5


@dataclass(frozen=True)
class RoutingSet:
    departments: list[Department]
    past: list[Example]
    held_out: list[Example]
    built_in: dict[str, set[str]]
    """For each question, the built-in departments that count as right."""


def read_community(path: Path, reader: Reader, cache: Path | None) -> RoutingSet:
    rows = read_records(path)
    questions = [Question(**row) for row in rows if row["type"] == "question"]
    stored = cache / f"{path.parent.name}-{reader.encoder.version}.npy" if cache else None
    if stored and stored.exists():
        vectors = np.load(stored)
    else:
        vectors = np.array([reader.encoder.embed(one.full_text) for one in with_progress(questions, "Embedding")])
        if stored:
            np.save(stored, vectors)
    examples = [
        Example(one, reader.read(one.full_text, vector)) for one, vector in zip(questions, vectors, strict=True)
    ]
    return RoutingSet(
        [Department(**row) for row in rows if row["type"] == "department"],
        [example for place, example in enumerate(examples) if place % HELD_OUT_EVERY],
        examples[::HELD_OUT_EVERY],
        {row["id"]: set(row["builtin"]) for row in rows if row.get("builtin")},
    )


def ranked(router: Router, example: Example) -> list[str]:
    return list(router.route(example.question, example.reading))


def cold_start(community: RoutingSet, lexicon: Lexicon, reader: Reader) -> list[float]:
    starter = RoutingEngine(lexicon.departments, lexicon, reader).starter()
    cases = [
        (ranked(starter, example), community.built_in[example.question.id])
        for example in community.held_out
        if example.question.id in community.built_in
    ]
    return [mean(bool(right & set(order[:top])) for order, right in cases) for top in (1, 3)] if cases else []


def contest(engine: RoutingEngine, past: Sequence[Example], held_out: Sequence[Example], seed: int) -> list[Figures]:
    """The paper's model, then the blend."""
    fitting, figures = engine.fitting(past, seed, "cpu"), []
    for candidate in (one for one in fitting.candidates() if not one.study):
        with tempfile.TemporaryDirectory() as folder:
            fitting.fit(candidate, Path(folder))
            figures.append(engine.figures(engine.load(candidate.kind, Path(folder)), held_out))
    return figures


def print_heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def print_row(name: str, values: Iterable[float]) -> None:
    print(f"| {name} | {' | '.join(f'{value:.3f}' for value in values)} |", flush=True)


def report(community: RoutingSet, lexicon: Lexicon, reader: Reader, seed: int) -> None:
    print_heading("No history", "top-1", "top-3")
    print_row("built-in departments", cold_start(community, lexicon, reader))

    engine = RoutingEngine(community.departments, lexicon, reader)
    past = random.Random(seed).sample(community.past, len(community.past))
    starter = engine.figures(engine.starter(), community.held_out)
    paper, blend = contest(engine, past, community.held_out, seed)
    print_heading(f"{len(past):,} labels, {len(community.held_out):,} held out", *starter)
    for name, figures in (("starter", starter), ("paper's model", paper), ("blend", blend)):
        print_row(name, figures.values())

    print_heading("Labels", "paper's accuracy", "blend's accuracy", "blend's calibration error")
    print_row("0 (the starter)", [starter["accuracy"], starter["accuracy"], starter["calibration error"]])
    corrections = [example for example in past if ranked(engine.starter(), example)[0] != example.question.department]
    subsets = {f"{size:,}": past[:size] for size in SIZES if size < len(past)}
    for name, subset in (subsets | {"all": past, "200, corrections only": corrections[:200]}).items():
        pair = [paper, blend] if subset is past else contest(engine, subset, community.held_out, seed)
        print_row(name, [pair[0]["accuracy"], pair[1]["accuracy"], pair[1]["calibration error"]])


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    sets: list[str],
    cache: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Keeps vectors for next time.")
    ] = None,
    seed: int = 0,
) -> None:
    lexicon = load_lexicon()
    reader = Reader(load_encoder(), lexicon.terms)
    for name in sets:
        print(f"\n## {name}")
        report(read_community(data / name / "train.jsonl.gz", reader, cache), lexicon, reader, seed)


if __name__ == "__main__":
    typer.run(main)
