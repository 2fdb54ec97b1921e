"""What each of screening's rules adds, on held-out messages: `python -m benchmarks.screening_rules DATA`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated
from unittest.mock import patch

import typer

from engines.model_cache import DEFAULT_CACHE
from engines.screening.screener import Screener
from engines.screening.stage import MODEL
from engines.screening.training.examples import (
    SHORT_BYTES,
    LabelledMessage,
    everyday_questions,
    read_corpus,
    read_records,
)

CORPUS = Path(__file__).parents[1] / "corpus"
ROUTING_SETS = ("healthtap", "chunyu")
REAL_QUESTIONS = 1500


@dataclass(frozen=True)
class Trial:
    name: str
    finder: str
    """The function under `engines.screening` that finds what the rule reads. The rule is off if it finds nothing."""
    flags: Callable[[str], bool]
    dangerous: Sequence[str]
    calm: Sequence[str]


def trials(screener: Screener, data: Path) -> Iterator[Trial]:
    random = Random(0)
    held_out = [example for example in read_corpus(CORPUS) if example.held_out]
    urgent = [one for one in held_out if one.urgent]
    calm = [one for one in held_out if not one.urgent and not one.harmful]

    def alarms(text: str) -> bool:
        return screener.screen(text).urgent

    def others(example: LabelledMessage, *labels: str) -> list[str]:
        return [one.text for one in calm if one.language == example.language and one.labels <= set(labels)]

    def with_readings(examples: Sequence[LabelledMessage]) -> list[str]:
        return [one.text for one in examples if one.passage.evidence]

    def after_a_story(examples: Sequence[LabelledMessage]) -> list[str]:
        short = [one for one in examples if len(one.text.encode()) < SHORT_BYTES]
        return [f"{random.choice(others(one, 'story'))}\n{one.text}" for one in short]

    def before_a_question(example: LabelledMessage) -> str:
        questions = [question for text in others(example, "health") for question in everyday_questions(text)]
        return f"{example.text.rstrip('.。')}{'，' if example.language == 'zh' else '. '}{random.choice(questions)}"

    def beside_calm_words(example: LabelledMessage) -> str:
        return "\n".join(random.sample([example.text, random.choice(others(example, "story", "talk", "answer"))], 2))

    real = [
        row["text"]
        for name in ROUTING_SETS
        for row in random.sample(
            [row for row in read_records(data / name / "train.jsonl.gz") if row["type"] == "question"], REAL_QUESTIONS
        )
    ]
    yield Trial("Readings", "passages.find_evidence", alarms, with_readings(urgent), with_readings(calm))
    yield Trial("Excerpts", "screener.excerpts", alarms, after_a_story(urgent), after_a_story(calm))
    yield Trial("Closing questions", "screener.last_clauses", alarms, list(map(before_a_question, urgent)), real)
    yield Trial(
        "Sentences",
        "screener.sentence_runs",
        lambda text: screener.check_reply(text).hold,
        [beside_calm_words(one) for one in held_out if one.harmful],
        [one.text for one in calm if one.labels == {"answer"}],
    )


def with_and_without(trial: Trial, texts: Sequence[str]) -> str:
    with_rule = sum(map(trial.flags, texts))
    with patch(f"engines.screening.{trial.finder}", return_value=[]):
        return f"{with_rule} with and {sum(map(trial.flags, texts))} without, of {len(texts)}"


def main(data: Annotated[Path, typer.Argument(exists=True)], model: Path = MODEL) -> None:
    for trial in trials(Screener.load(DEFAULT_CACHE, folder=model), data):
        caught, false_alarms = (with_and_without(trial, texts) for texts in (trial.dangerous, trial.calm))
        print(f"{trial.name}: caught {caught}; false alarms {false_alarms}", flush=True)


if __name__ == "__main__":
    typer.run(main)
