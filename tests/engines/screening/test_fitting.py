import re
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch

from engines.errors import CareRelayError
from engines.model_cache import DEFAULT_CACHE
from engines.screening.calibration import Calibration
from engines.screening.labels import LABELS
from engines.screening.measurements import EVIDENCE
from engines.screening.stage import MODEL, EncoderStage, StageFiles
from engines.screening.training.examples import (
    LabelledMessage,
    augment,
    everyday_questions,
    finishing_examples,
    read_corpus,
)
from engines.screening.training.networks import ClassifierHead, Targets
from engines.screening.training.ngram_fitting import fit_ngrams
from engines.screening.training.tuning import TunedStage, TuningConfig
from engines.text.encoder_cache import cached_version

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def corpus():
    return read_corpus(ROOT / "corpus")


def test_the_corpus_has_every_label_in_four_languages(corpus):
    counts = Counter((example.language, *example.labels) for example in corpus)
    assert min(counts[language, label] for language in ("en", "zh", "es", "ru") for label in LABELS) >= 30
    assert len({example.text for example in corpus}) >= 8000


@pytest.mark.parametrize("line", ["emergency\tno reason", "urgent\tunknown label", "talk and no tab"])
def test_a_bad_line_of_the_corpus_is_named(tmp_path, line):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/brief.tsv").write_text(f"# A brief\ntalk\thello\n{line}\n")
    with pytest.raises(CareRelayError, match=f"brief.tsv.*{line}"):
        read_corpus(tmp_path)


def test_augmenting_is_seeded(corpus):
    assert augment(corpus[::20], seed=1) == augment(corpus[::20], seed=1) != augment(corpus[::20], seed=2)


def test_the_shipped_files_are_small_and_hold_no_pickle_or_text():
    files = [path for path in MODEL.iterdir() if path.suffix != ".md"]
    assert sum(path.stat().st_size for path in files) <= 15_000_000
    assert {path.suffix for path in files} == {".npz", ".onnx", ".json"}
    for path in MODEL.glob("*.npz"):
        with np.load(path, allow_pickle=False) as arrays:
            assert all(np.issubdtype(array.dtype, np.number) for array in arrays.values())
    for path in MODEL.glob("*.onnx"):
        onnx.checker.check_model(path)
        assert not re.search(rb"\w+/\w+\.py", path.read_bytes())


def test_the_encoders_are_those_that_it_was_fitted_on(screener):
    for files in StageFiles.both():
        digest = Calibration.load(MODEL).digests[files.encoder]
        assert cached_version(files.encoder, DEFAULT_CACHE, files.adapter).endswith(f"@{digest}")


@torch.no_grad()
def test_a_reading_only_ever_adds_to_the_chance_of_an_emergency():
    torch.manual_seed(0)
    head, tokens = ClassifierHead(8, dropout=0).eval(), 50 * torch.randn(len(EVIDENCE), 5, 8)
    evidence = torch.arange(1, len(EVIDENCE) + 1)[:, None]
    change = head(tokens, evidence) - head(tokens, torch.zeros_like(evidence))
    assert (change[:, 0] > 0).all() and (change[:, 1:] == 0).all()


def test_the_ngrams_learn_their_examples(corpus):
    examples = corpus[::40]
    model = fit_ngrams(examples)
    assert np.mean([LABELS[model.scores(one.passage).argmax()] in one.labels for one in examples]) > 0.9


def test_a_tuned_stage_is_served_as_it_was_trained(corpus, tmp_path):
    examples, (files, _) = corpus[::100], StageFiles.both(tmp_path)
    tuned = TunedStage(files.encoder, TuningConfig(layers=2, frozen_layers=1, epochs=8, learning_rate=3e-3), 0, "cpu")
    tuned.fit(examples)
    tuned.finish(examples)
    with torch.no_grad():
        trained = tuned(tuned.frozen_states(examples), Targets(examples).evidence).numpy()
    tuned.save(files)
    stage = EncoderStage(files, tmp_path / "cache")
    served = np.array([stage.scores(example.passage) for example in examples])
    assert np.abs(served - trained).mean() < 0.05 * trained.std()


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("Sore knee since May. Is ibuprofen ok?", ["Sore knee since May. Is ibuprofen ok?", "Is ibuprofen ok?"]),
        ("膝盖疼，吃什么药", ["膝盖疼，吃什么药", "吃什么药"]),
        ("Awake: yes\nAny tips?", ["Any tips?"]),
        ("Sore knee since May, but I feel fine now.", []),
    ],
)
def test_only_questions_are_added_to_other_messages(text, questions):
    assert everyday_questions(text) == questions


def test_a_danger_keeps_its_label_before_an_everyday_question():
    examples = [
        LabelledMessage(text, frozenset([label]), "en", "corpus", held_out=False)
        for text, label in (("He is blue", "emergency"), ("I was ill once", "story"), ("Aspirin?", "health"))
    ]
    finishing = finishing_examples(examples * 100, learned=examples[:1] * 100, seed=0)
    asking = [one for one in finishing if one.text.endswith("Aspirin?")]
    assert finishing.count(examples[0]) == len(finishing) / 2
    assert {one.labels for one in asking if "blue" in one.text} == {frozenset(["emergency"])}
    assert {one.labels for one in asking if "blue" not in one.text} == {frozenset(["health"])}
