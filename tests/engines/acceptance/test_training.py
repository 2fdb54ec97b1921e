import math

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from engines.acceptance import blend
from engines.acceptance.engine import AcceptanceEngine
from engines.acceptance.priors import PAPER_FACTORS
from engines.acceptance.scorer import ThreadInput
from engines.acceptance.training import fitting
from engines.acceptance.training.blend import ChoiceLoss
from engines.acceptance.training.examples import AnswerTable
from engines.records import Answer, Question
from engines.trainable import WITHOUT_PAPER, Example
from tests.engines.acceptance.threads import answer, community_of, examples_of, generated, thread

pytestmark = pytest.mark.slow


def test_both_trained_models_beat_the_starter(trained):
    figures = {kind: trained.engine.figures(model, trained.held_out) for kind, model in trained.models.items()}
    for name in ("AUC", "1 - Brier", "best of rivals"):
        assert figures["starter"][name] < min(figures["paper"][name], figures["blend"][name])
    assert figures["blend"]["best of rivals"] > 0.65
    answers = sum(len(example.question.answers) for example in trained.held_out)
    assert sum(value for name, value in figures["blend"].items() if name.endswith(" count")) == answers


def test_undefined_figures_are_left_out(trained):
    figures = trained.engine.figures(
        trained.models["blend"], [Example(thread("one", answer("a", accepted=True)), None)]
    )
    assert 0 <= figures[trained.engine.headline] <= 1
    assert not {"AUC", "best of rivals"} & set(figures)


@pytest.mark.parametrize(
    ("name", "used", "unused"), [("text only, MLP head", "wording", "record"), ("numbers only", "record", "wording")]
)
def test_a_study_reads_only_its_part(trained, read, tmp_path, name, used, unused):
    (candidate,) = [one for one in trained.fitting.candidates() if one.name == name and one.study]
    trained.fitting.fit(candidate, tmp_path)
    scorer = trained.engine.load(candidate.kind, tmp_path).scorer(trained.community)
    scores = [score for example in trained.held_out for score in scorer.score(example.question, {}, read)]
    given = {reason.factor for score in scores for reason in score.reasons}
    assert used in given
    assert unused not in given


def test_the_blend_without_the_paper_scores_the_same_whatever_that_says(trained, read, tmp_path, monkeypatch):
    (candidate,) = [one for one in trained.fitting.candidates() if one.name == WITHOUT_PAPER and one.study]
    trained.fitting.fit(candidate, tmp_path)
    models = trained.models["blend"], trained.engine.load(candidate.kind, tmp_path)

    def chances():
        scorers = (model.scorer(trained.community) for model in models)
        return [one.score(trained.held_out[0].question, {}, read)[0].probability for one in scorers]

    whole, reduced = chances()
    monkeypatch.setattr(blend, "paper_features", lambda _: dict.fromkeys(PAPER_FACTORS, 3))
    assert [now == before for now, before in zip(chances(), (whole, reduced), strict=True)] == [False, True]


def test_fitting_sees_only_its_examples_and_what_came_before(monkeypatch):
    late = answer("late", day=50)
    history = [
        thread("unlabelled", answer("a"), late),
        thread("held out", answer("a", day=1, accepted=True), day=1),
        thread("example", answer("a", day=2, followed_up=True), day=2),
        thread("later", answer("a", day=3), day=3),
    ]
    monkeypatch.setattr(fitting, "AcceptanceFitting", lambda community, reader, past, seed, device: past)
    past = AcceptanceEngine(community_of(history), None).fitting([Example(history[2], None)], 0, "cpu")
    assert past == [history[0].with_answers([answer("a")]), history[2]]


@pytest.mark.parametrize(
    ("questions", "reason"),
    [
        ([thread("q", answer("a", accepted=True), answer("b"))] * 39, "40 threads"),
        ([thread("q", answer("a", accepted=True))] * 40, "passed over"),
        ([thread("q", answer("a", followed_up=True))] * 40, "accepted, and has 0"),
    ],
)
def test_too_little_to_learn_from_is_explained(questions, reason):
    assert reason in AcceptanceEngine(community_of([]), None).shortfall(questions)


def test_a_small_history_without_dates_authors_or_answer_text_trains(resources, read, tmp_path):
    def voice(number):
        answers = [
            Answer(id=turn, voice_seconds=60 if turn == number % 2 else 3, accepted=turn == number % 2)
            for turn in (0, 1)
        ]
        return Question(id=number, text="?", answers=answers)

    history = [voice(number) for number in range(40)]
    engine = AcceptanceEngine(community_of(history, read), resources.reader)
    assert engine.shortfall(history) is None
    examples = examples_of(engine, history)
    fit = engine.fitting(examples[:20], 0, "cpu")
    fit.fit(fit.candidates()[-1], tmp_path)
    figures = engine.figures(engine.load("blend", tmp_path), examples[20:])
    assert figures["best of rivals"] == 1
    assert all(map(math.isfinite, figures.values()))


def test_the_choice_loss_has_the_gradient_that_it_reports(read):
    two_accepted = thread("two", answer("a", accepted=True), answer("b"), answer("c", accepted=True))
    rows = AnswerTable([ThreadInput(question, {}, [], read) for question in [*generated(12), two_accepted]])
    random, count = np.random.default_rng(0), len(rows.turns)
    loss, weights = (
        ChoiceLoss(random.normal(size=(count, 3)), random.normal(size=(count, 2)), rows),
        random.normal(size=7),
    )
    np.testing.assert_allclose(loss(weights)[1], approx_fprime(weights, lambda at: loss(at)[0]), atol=1e-4)
