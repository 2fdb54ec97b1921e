"""Repeats the acceptance paper's Table 4 on the history in CARERELAY_DATA, with what each model costs.

The split and the figures are those of `carerelay evaluate acceptance`. Nothing that is live changes.
"""

import resource
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil
import torch  # noqa: F401  (loaded first, as in training, so that it does not count as a model's memory)

from bot.settings import load_settings
from engines.acceptance.engine import AcceptanceEngine
from engines.acceptance.history import texts_of
from engines.acceptance.scorer import ScoringModel
from engines.community import Community
from engines.trainable import Example
from jobs.training.holdout import held_out
from storage.community import load_community
from storage.store import Store

FIGURES = ("F1", "AUC", "accuracy", "recall", "precision", "1 - Brier", "best of rivals", "miscalibration")
COSTS = ("CPU s to fit", "peak MB added", "ms a thread")


def milliseconds_to_score(model: ScoringModel, community: Community, examples: Sequence[Example]) -> float:
    """The median over whole threads, with their vectors already at hand."""
    scorer, members, spent = model.scorer(community), {member.id: member for member in community.members}, []
    readings = {one.text: one for example in examples for one in community.read(texts_of(example.question))}
    for example in examples:
        started = time.process_time()
        scorer.score(example.question, members, lambda texts: [readings[text] for text in texts])
        spent.append(time.process_time() - started)
    return 1000 * median(spent)


def compare(engine: AcceptanceEngine, community: Community) -> None:
    questions = [question for question in community.history if engine.is_labelled(question)]
    if reason := engine.shortfall(questions):
        raise SystemExit(f"Too little data: {reason}.")
    examples = list(map(Example, questions, community.read([question.full_text for question in questions])))
    newest = held_out(questions, set())
    recent = [example for example in examples if example.question.id in newest]

    def report(name: str, model: ScoringModel, *costs: float) -> None:
        figures = engine.figures(model, recent)
        cells = [f"{figures[figure]:.3f}" if figure in figures else "" for figure in FIGURES]
        cells += [*(f"{cost:.0f}" for cost in costs), f"{milliseconds_to_score(model, community, recent):.1f}"]
        print("|", " | ".join([name, *cells]), "|", flush=True)

    print(f"Fitted on {len(examples) - len(recent):,} threads on the CPU, judged on the newest {len(recent):,}.\n")
    print("|", " | ".join(["Model", *FIGURES, *COSTS]), "|\n" + "|---" * (1 + len(FIGURES) + len(COSTS)) + "|")
    report("starter", engine.starter(), 0, 0)
    held = psutil.Process().memory_info().rss / 2**20
    fitting = engine.fitting([example for example in examples if example.question.id not in newest], 0, "cpu")
    # Shared parts are fitted once, so each row's time is what it adds to those above it.
    for candidate in sorted(fitting.candidates(), key=lambda candidate: candidate.study):
        with tempfile.TemporaryDirectory() as folder:
            started = time.process_time()
            fitting.fit(candidate, Path(folder))
            seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            report(candidate.name, engine.load(candidate.kind, Path(folder)), seconds, peak - held)


if __name__ == "__main__":
    settings = load_settings()
    with closing(Store(settings.data)) as store:
        resources = settings.load_resources()
        community = load_community(store, resources)
        compare(AcceptanceEngine(community, resources.reader), community)
