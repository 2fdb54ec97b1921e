import math
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from benchmarks.helpers_community import community_of, examples_of, simulate, without_stages
from benchmarks.helpers_stages import BlindToStages
from engines.errors import CareRelayError
from engines.helpers.blend import LearnedPeers
from engines.helpers.engine import HelpersEngine
from engines.helpers.paper.mint import CHANGING, Mint
from engines.helpers.paper.sequences import REAL, SENIORITY, STEP_WIDTH, THREADS
from engines.helpers.training import baselines, paper
from engines.helpers.training.network import MARGIN, MintConfig, MintNetwork, constraint, monotonicity
from engines.helpers.training.paper import encoder_of
from engines.helpers.training.step_pairs import step_pairs
from engines.records import Member
from engines.trainable import WITHOUT_PAPER
from tests.engines.helpers.asking import day, ranked, thread

pytestmark = pytest.mark.slow


def score(trained, model):
    return trained.engine.figures(model, trained.recent)["NDCG@10"]


def in_torch(fitting, config):
    return LearnedPeers(
        SimpleNamespace(encoding=fitting.encoding, encode=encoder_of(fitting.train(fitting.groups, config)))
    )


def test_the_blend_beats_the_starter(trained):
    assert score(trained, trained.models["blend"]) > score(trained, trained.models["starter"]) + 0.05


def test_the_blend_without_the_paper_gives_mint_no_say(trained, tmp_path):
    (candidate,) = [one for one in trained.fitting.candidates() if one.name == WITHOUT_PAPER and one.study]
    trained.fitting.fit(candidate, tmp_path)
    whole, reduced = trained.models["blend"].weights, trained.engine.load(candidate.kind, tmp_path).weights
    assert whole["MINT"] > 0 and reduced["MINT"] == 0
    assert reduced["stage"] > whole["stage"]


def test_removing_stages_lowers_the_score_in_a_simulated_community(trained):
    blind = HelpersEngine(without_stages(trained.community)).fitting(trained.past, 0, "cpu")
    assert score(trained, trained.models["paper"]) > score(trained, BlindToStages(in_torch(blind, MintConfig()))) + 0.03


def test_the_regulariser_and_the_constraint_hold_at_every_step(trained, monkeypatch):
    monkeypatch.setattr(paper, "EPOCHS", 2)
    fitting = trained.fitting
    batch = paper.MintBatch(fitting.groups[-1], fitting.sequences, np.random.default_rng(0), "cpu")

    def breach(config):
        steps = batch.people.encode(fitting.train(fitting.groups, config))[1]
        return np.array(
            [constraint(*steps.flatten(0, 1)[batch.step_pairs]).item(), monotonicity(steps, batch.rises).item()]
        )

    assert (breach(MintConfig()) < breach(MintConfig(seniority=False)) / 2).all()


def test_an_edge_binds_every_step_from_its_own_time_on_while_the_helper_is_senior():
    times = np.array([[1, 4, 6, 9], [0, 2, 5, np.inf]])
    seniority = np.array([[0, 1, 2, 9], [3, 4, 5, 0]])
    pairs = step_pairs(times, seniority, seekers=np.array([0]), helpers=np.array([1]), since=np.array([2]))
    assert times.flat[pairs.T].tolist() == [[1, 2], [4, 2], [4, 5], [6, 5]]


def test_serving_prefers_the_helper_whose_changing_part_leads(trained):
    def by_seniority(sequences):
        level = sequences[..., SENIORITY].max(1, keepdims=True)
        return np.hstack([np.zeros((len(level), 2), np.float32), level.repeat(CHANGING, 1)])

    peers = [Member(id=f"{days} days", role="peer", joined_at=day(-days)) for days in (10, 3000, 300)]
    mint = SimpleNamespace(encoding=trained.fitting.encoding, encode=by_seniority)
    assert list(ranked(LearnedPeers(mint).ranker(community_of(peers, [])))) == ["3000 days", "300 days", "10 days"]


def test_the_constraint_has_a_floor():
    assert constraint(torch.zeros(1, 2), torch.full((1, 2), 1e6)) == 0
    assert constraint(torch.zeros(1, 2), torch.zeros(1, 2)) == pytest.approx(2 * MARGIN)


@pytest.mark.parametrize("config", [MintConfig(), MintConfig(disentangled=False)])
def test_the_export_matches_torch_for_any_number_of_people_and_threads(trained, config):
    torch.manual_seed(0)
    network, random = MintNetwork(config), np.random.default_rng(0)
    exported = Mint(trained.fitting.encoding, network.export())
    for people in (1, 2, 57):
        sequences = random.normal(size=(people, THREADS + 1, STEP_WIDTH)).astype(np.float32)
        sequences[..., REAL] = np.arange(THREADS + 1) <= random.integers(THREADS + 1, size=(people, 1))
        np.testing.assert_allclose(exported.encode(sequences), encoder_of(network)(sequences), atol=1e-5)


def test_every_study_is_fitted_and_judged_on_an_undated_history(tmp_path, monkeypatch):
    monkeypatch.setattr(paper, "EPOCHS", 1)
    monkeypatch.setattr(baselines, "STEPS", 30)
    peers = [Member(id=f"p{number}", role="peer", verified=True) for number in range(20)]
    history = [thread(f"q{n}", f"a{n}" if n % 9 else None, None, ["p19", f"p{n % 5}"]) for n in range(50)]
    engine, examples = HelpersEngine(community_of(peers, history)), examples_of(history)
    fitting = engine.fitting(examples[:40], 0, "cpu")
    studies = [candidate for candidate in fitting.candidates() if candidate.study and candidate.kind == "paper"]
    assert [study.name for study in studies] == ["BPR-MF", "LightGCN", "MINT w/ VAE", "MINT w/o Senior"]
    for number, study in enumerate(studies):
        (folder := tmp_path / str(number)).mkdir()
        fitting.fit(study, folder)
        figures = engine.figures(engine.load(study.kind, folder), examples[40:])
        assert set(figures) == {"MRR", *(f"{name}@{k}" for name in ("NDCG", "HIT") for k in (3, 5, 10))}
        assert all(0 <= figure <= 1 for figure in figures.values())
        assert figures["HIT@10"] == 1


def test_figures_are_zero_when_no_senior_answered(trained):
    assert set(trained.engine.figures(trained.models["blend"], examples_of([thread("q", "x", 700)])).values()) == {0}


def test_a_nan_loss_stops_training(tmp_path, monkeypatch):
    monkeypatch.setattr(paper, "ELBO_WEIGHT", math.nan)
    community = simulate(0, peers=5, questions=12)
    fitting = HelpersEngine(community).fitting(examples_of(community.history), 0, "cpu")
    with pytest.raises(CareRelayError, match="loss became nan"):
        fitting.fit(fitting.candidates()[-1], tmp_path)


def test_a_history_of_juniors_helping_seniors_is_refused_with_a_reason(tmp_path):
    members = [Member(id="veteran", diagnosed_at=day(-9000)), Member(id="novice", role="peer")]
    history = [thread(f"q{number}", "veteran", number, ["novice"]) for number in range(45)]
    engine = HelpersEngine(community_of(members, history))
    assert "one peer" in engine.shortfall(history)
    assert "there are 10" in engine.shortfall(history[:10])
    fitting = engine.fitting(examples_of(history), 0, "cpu")
    with pytest.raises(CareRelayError, match="senior"):
        fitting.fit(fitting.candidates()[-1], tmp_path)
