"""A model-written community with a habit that no lexicon knows: diabetes questions go to its nutrition team."""

import json
import random
import shutil
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel

from engines.errors import CareRelayError
from engines.learning.model_files import load_model
from engines.lexicon import load_lexicon
from engines.records import Department, Question
from engines.routing.blend import RoutingBlend
from engines.routing.engine import RoutingEngine
from engines.routing.training import transformer
from engines.text.encoder_cache import fetch_encoder
from engines.trainable import WITHOUT_PAPER, Example

pytestmark = pytest.mark.slow

IDS = ["nutrition", "cardiology", "endocrinology", "dermatology", "dental"]
DEPARTMENTS = [Department(id=id) for id in IDS]
COMPLAINTS = {
    "nutrition": ["high blood sugar", "diabetes and insulin trouble", "a high glucose reading", "diabetes"],
    "endocrinology": ["a thyroid nodule", "a low thyroid hormone", "a swollen thyroid", "thyroid trouble"],
    "cardiology": ["heart palpitations", "a racing heart", "a heart murmur", "heart failure"],
    "dermatology": ["an itchy skin rash", "dry skin", "eczema on the skin", "a red rash"],
}
FRAMES = ["I have {}", "Any advice on {}?", "Living with {} since June", "What helps {}?", "Worried about {}"]


@pytest.fixture(scope="module")
def engine(lexicon, reader):
    return RoutingEngine(DEPARTMENTS, lexicon, reader)


@pytest.fixture(scope="module")
def examples(reader):
    pairs = [(id, frame.format(one)) for id, own in COMPLAINTS.items() for frame, one in product(FRAMES, own)]
    random.Random(0).shuffle(pairs)
    return [Example(Question(id=text, text=text, department=id), reader.read(text)) for id, text in pairs]


@pytest.fixture(scope="module")
def fitting(engine, examples):
    return engine.fitting(examples[:60], seed=0, device="cpu")


@pytest.fixture(scope="module")
def lstm(fitting):
    return fitting._fit_lstm(np.arange(60))


@pytest.fixture(scope="module")
def folders(fitting, tmp_path_factory):
    folders = {candidate.name: tmp_path_factory.mktemp(candidate.kind) for candidate in fitting.candidates()}
    for candidate in fitting.candidates():
        fitting.fit(candidate, folders[candidate.name])
    return folders


def route(router, reader, text):
    return router.route(Question(id="q", text=text), reader.read(text))


def test_the_blend_without_the_paper_gives_the_lstm_no_say(folders):
    whole, reduced = (load_model(RoutingBlend, folders[name]).stacker.weights for name in ("blend", WITHOUT_PAPER))
    assert whole[1] > 0 and reduced[1] == 0 and reduced[2:].any()


def test_a_label_must_name_a_department(engine):
    labels = ["dental", "astrology", None]
    assert [engine.is_labelled(Question(id="q", text="x", department=id)) for id in labels] == [True, False, False]


def test_says_why_labels_are_too_few(engine, examples):
    questions = [example.question for example in examples]
    assert "there are 10" in engine.shortfall(questions[:10])
    assert "same department" in engine.shortfall(questions[:1] * 80)
    assert engine.shortfall(questions) is None


def test_training_learns_the_communitys_habit(engine, folders, examples):
    starter = engine.figures(engine.starter(), examples[60:])
    paper, blend = (engine.figures(engine.load(kind, folders[kind]), examples[60:]) for kind in ("paper", "blend"))
    assert starter["accuracy"] < 0.9 <= blend["accuracy"]
    assert blend[engine.headline] > starter[engine.headline]
    assert paper["accuracy"] > 0.5


def test_a_department_without_labels_keeps_the_starters_probability(engine, folders, reader):
    blend = route(engine.load("blend", folders["blend"]), reader, "Toothache")
    starter = route(engine.starter(), reader, "Toothache")
    assert next(iter(blend)) == "dental"
    assert blend["dental"] == pytest.approx(starter["dental"])


@pytest.mark.parametrize("kind", ["paper", "blend"])
@pytest.mark.parametrize("text", ["🙂", "完全没见过的话", "dry skin " * 300], ids=["no words", "unknown", "long"])
def test_any_text_gets_probabilities(engine, folders, reader, kind, text):
    probabilities = route(engine.load(kind, folders[kind]), reader, text)
    assert set(probabilities) == set(IDS)
    assert sum(probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize("length", [0, 1, 2, 23, 400])
def test_onnx_matches_torch_at_unseen_lengths(engine, lstm, folders, reader, length):
    words = random.Random(length).choices(["heart", "skin", "thyroid", "diabetes"], k=length)
    served = engine.load("paper", folders["paper"]).scores(reader.read(" ".join(words)))
    np.testing.assert_allclose(served, lstm.scores(words), atol=1e-4)


def test_no_file_is_a_pickle(folders):
    assert {path.suffix for path in folders["blend"].iterdir()} == {".json", ".npz", ".onnx"}
    for path in folders["blend"].glob("*.npz"):
        assert all(array.dtype.kind in "uf" for array in np.load(path, allow_pickle=False).values())


def test_a_model_outlasts_reordering_and_a_larger_lexicon(folders, reader, tmp_path):
    (tmp_path / "benefits.toml").write_text('[en]\nlay = "sick pay"')
    blend = RoutingEngine(DEPARTMENTS[::-1], load_lexicon(tmp_path), reader).load("blend", folders["blend"])
    assert next(iter(route(blend, reader, "My blood sugar is high"))) == "nutrition"


def test_a_model_for_other_departments_is_refused(folders, lexicon, reader):
    with pytest.raises(CareRelayError, match="other departments"):
        RoutingEngine(DEPARTMENTS[1:], lexicon, reader).load("blend", folders["blend"])


def test_serving_imports_no_training_library(folders):
    script = f"""
import json, sys
from pathlib import Path
from engines.lexicon import load_lexicon
from engines.records import Department, Question
from engines.routing.engine import RoutingEngine
from engines.text.encoder_cache import load_encoder
from engines.text.reading import Reader
reader = Reader(load_encoder())
engine = RoutingEngine([Department(id=id) for id in {IDS}], load_lexicon(), reader)
engine.load("blend", Path(sys.argv[1])).route(Question(id="q", text="rash"), reader.read("rash"))
print(json.dumps(list(sys.modules)))
"""
    result = subprocess.run([sys.executable, "-c", script, folders["blend"]], capture_output=True, check=True)
    assert not {"torch", "gensim", "sklearn", "scipy", "transformers"} & set(json.loads(result.stdout))


def test_the_fine_tuned_blend_is_for_a_gpu_and_works_on_any_device(
    engine, examples, fitting, encoder, tmp_path, monkeypatch
):
    on_gpu = engine.fitting(examples, 0, "cuda").candidates()
    assert [one.name for one in on_gpu[:-1]] == [one.name for one in fitting.candidates()]

    source, folder, real = tmp_path / "source", tmp_path / "model", fetch_encoder(encoder.source)
    torch.manual_seed(0)
    tiny = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    AutoModel.from_config(AutoConfig.from_pretrained(real, **tiny)).save_pretrained(source)
    for path in (*real.glob("*.model"), real / "tokenizer.json"):
        shutil.copyfile(path, source / path.name)
    monkeypatch.setattr(transformer, "fetch_encoder", lambda name: source)
    folder.mkdir()
    fitting.fit(on_gpu[-1], folder)

    blend = engine.load("blend", folder)
    assert engine.figures(blend, examples[60:])["accuracy"] >= 0.9
    text = "I have a racing heart. " * 40
    in_torch = fitting._fit_transformer(np.arange(60)).scores(text)
    served = blend._transformer.embed(text) @ blend._model.transformer_head
    np.testing.assert_allclose(served, in_torch, atol=0.05 * np.abs(in_torch).max())
