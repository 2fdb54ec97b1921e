import numpy as np
import pytest
import torch

from engines.doctors.blend import DoctorsBlend
from engines.doctors.features import FEATURE_NAMES
from engines.doctors.paper.expert_matching import DOCTOR_INPUTS, PATIENT_INPUTS, DoctorTexts, NetworkConfig, embed_texts
from engines.doctors.paper.lda import Lda, train_topics
from engines.doctors.text_features import PROJECTED_WIDTH
from engines.doctors.training.fitting import ABLATIONS, GUIDANCE
from engines.doctors.training.network import VECTOR_WIDTH, ExpertMatchingNetwork
from engines.errors import CareRelayError
from engines.learning.model_files import load_model, save_model
from engines.learning.train_loop import pad_batch
from engines.records import Question

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def network(trained):
    """The saved network's twin in torch, trained from the same seed."""
    return train(trained.fitting, trained.fitting._periods).eval()


def train(fitting, periods):
    return fitting._trainer(NetworkConfig()).fit(periods).network


@pytest.mark.parametrize("lengths", [(1, 1, 1, 1, 1), (2, 300, 3, 11, 130)])
@torch.no_grad()
def test_the_export_agrees_with_torch_at_unseen_lengths(trained, network, lengths):
    model = load_model(DoctorsBlend, trained.folders["paper"]).network
    rows = [torch.randn(1, length, PROJECTED_WIDTH) for length in lengths]
    patient = dict(zip(PATIENT_INPUTS, rows, strict=False)) | {"doctors": torch.randn(1, lengths[-1], VECTOR_WIDTH)}
    doctor = dict(zip(DOCTOR_INPUTS, rows[2:], strict=False))
    halves = (network.matcher, model.matcher, patient), (network.doctor, model.doctor_encoder, doctor)
    for half, exported, inputs in halves:
        (served,) = exported.run(**{key: value[0].numpy() for key, value in inputs.items()})
        assert served == pytest.approx(half(**inputs)[0].numpy(), abs=1e-4)


@pytest.mark.parametrize("config", list(ABLATIONS.values())[:4], ids=list(ABLATIONS)[:4])
@torch.no_grad()
def test_padding_changes_no_doctors_vector(config):
    side, sequences = ExpertMatchingNetwork(8, config).doctor.eval(), [torch.randn(length, 8) for length in (1, 3, 6)]
    rows, padding = pad_batch(sequences, "cpu")
    together = side.encode(dict.fromkeys(DOCTOR_INPUTS, (rows, padding)))
    assert torch.allclose(together, torch.cat([side(one[None], one[None]) for one in sequences]), atol=1e-5)


def test_topics_in_numpy_agree_with_gensim(encoder, tmp_path):
    random, words = np.random.default_rng(0), ["skin", "rash", "itch", "knee", "joint", "bone"]
    texts = [(np.arange(3) + 3 * (number % 2), random.integers(1, 5, 3)) for number in range(50)]
    model = train_topics(texts, words, 0)
    save_model(Lda.of(model, encoder), tmp_path)
    (expected,), _ = model.inference([[(0, 5), (2, 3), (4, 2)]])
    shares = load_model(Lda, tmp_path).shares(np.array([0, 2, 4]), np.array([5, 3, 2]))
    assert shares == pytest.approx(expected / expected.sum(), abs=0.01) and shares.max() > 0.7


def inputs_of(trained, name):
    return trained.fitting._trainer(ABLATIONS.get(name, NetworkConfig()))._inputs


def test_the_lexicon_fills_out_a_rare_complaint_and_a_new_doctor(trained, resources):
    def details(inputs, text):
        return len(inputs.patient(Question(id="q", text=text), resources.reader.read(text))["details"])

    def credentials(inputs, replies):
        doctor = DoctorTexts(("Dermatology",), ("Have it examined.",) * replies)
        return len(inputs.doctor(doctor, embed_texts([doctor], trained.community))["credentials"])

    whole, without = inputs_of(trained, "paper"), inputs_of(trained, "paper without cold start")
    usual = "An itchy red rash, dry flaky skin and eczema on my elbows"
    assert [details(whole, "Pemphigus"), details(whole, usual), details(without, "Pemphigus")] == [5, 3, 3]
    assert [credentials(whole, 4), credentials(whole, 5), credentials(without, 4)] == [4, 1, 1]


def test_an_ablation_is_blind_to_what_it_leaves_out(trained, resources):
    asked = Question(id="q", title="Hair loss", text="It began in the spring.")
    sequences = inputs_of(trained, "paper from title").patient(asked, resources.reader.read(asked.full_text))
    assert [name for name, rows in sequences.items() if rows.any()] == ["title"]
    assert len(sequences["title"]) == len(resources.reader.read(asked.title).tokens)


def test_the_same_seed_gives_the_same_network_and_a_nan_stops_it(trained, monkeypatch):
    fitting = trained.fitting
    periods = trained.fitting._periods[:2]
    first, second = (train(fitting, periods).state_dict() for _ in range(2))
    assert all(torch.equal(first[name], second[name]) for name in first)
    monkeypatch.setattr(fitting._featurizer, "axes", fitting._featurizer.axes * np.nan)
    with pytest.raises(CareRelayError, match="nan"):
        train(fitting, periods)


def test_a_blend_without_a_paper_gives_it_no_say(trained):
    reduced, bare = (trained.models[f"blend without {name}"] for name in ("paper", "either paper"))
    guidance = np.isin(FEATURE_NAMES, list(GUIDANCE.values()))
    assert reduced.matcher is None and reduced.scorer.weights[guidance].all()
    assert bare.matcher is None and not bare.scorer.weights[guidance].any()
    features = np.random.default_rng(0).normal(size=(50, len(FEATURE_NAMES)))
    assert (bare.scorer.scores(features) == bare.scorer.scores(features * ~guidance)).all()


def test_an_ablation_is_loaded_with_its_own_inputs(trained, tmp_path):
    (candidate,) = [one for one in trained.fitting.candidates() if one.name == "paper from title"]
    trained.fitting.fit(candidate, tmp_path)
    model = trained.engine.load(candidate.kind, tmp_path)
    assert model.matcher.inputs.config.patient == ["title"]
    assert 0 < trained.engine.figures(model, trained.held)["NDCG@10"] <= 1
