"""What every kind of model promises."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from engines.acceptance.scorer import Influence
from engines.records import Answer, Member, Question
from tests.engines.acceptance.threads import CONCRETE, VAGUE, answer, community_of, thread

pytestmark = pytest.mark.slow

every_kind = pytest.mark.parametrize("kind", ["starter", "paper", "blend"])
GOOD, POOR = CONCRETE.format("rash"), VAGUE.format("rash")


@pytest.fixture
def score(trained, read):
    def score(kind, question, authors=()):
        return trained.models[kind].scorer(trained.community).score(question, {one.id: one for one in authors}, read)

    return score


def new(*answers):
    return thread("new", *(one.model_copy(update={"answered_at": None}) for one in answers), asked_at=None)


@every_kind
def test_verdicts_are_read_from_neither_the_thread_nor_the_history(trained, read, kind):
    slow = [answer("a", "bo", day=100, accepted=True), answer("b", "bo", day=120, followed_up=True)]
    judged = thread("slow", *slow, day=100)
    blind = judged.with_answers([one.model_copy(update={"accepted": False, "followed_up": False}) for one in slow])
    model, history = trained.models[kind], trained.community.history
    inside = model.scorer(community_of([*history, judged])).score(judged, {}, read)
    outside = model.scorer(community_of(history)).score(blind, {}, read)
    assert [one.probability for one in inside] == pytest.approx([one.probability for one in outside])


@every_kind
def test_later_history_changes_no_score(trained, read, kind):
    model, history = trained.models[kind], trained.community.history
    then, now = (model.scorer(community_of(known)).score(history[61], {}, read) for known in (history[:61], history))
    assert [one.probability for one in then] == pytest.approx([one.probability for one in now])


@every_kind
def test_order_comes_from_time_and_scores_keep_the_given_order(score, kind):
    answers = [answer("a", "ann", 5, POOR), answer("b", "bo", 50, GOOD), answer("c", "cy", 90, "Hugs!")]
    first, second, third = score(kind, thread("new", *answers))
    assert score(kind, thread("new", answers[2], answers[0], answers[1])) == [third, first, second]


@every_kind
@pytest.mark.parametrize(
    "answers",
    [
        [],
        [Answer(id="bare")],
        [Answer(id="voice", voice_seconds=1e300), Answer(id="marks", text="?!")],
        [Answer(id="han", text="多休息，明天去看医生。"), answer("dated", day=-400)],
        [Answer(id="long", text="rest " * 300)],
    ],
)
def test_any_thread_gets_probabilities(score, kind, answers):
    scores = score(kind, Question(id="odd", title="?", answers=answers))
    assert len(scores) == len(answers)
    assert all(0 < one.probability < 1 for one in scores)


@every_kind
def test_a_scorer_does_not_go_back_to_its_community(trained, read, kind):
    loads = []
    community = replace(community_of([]), load_history=lambda: loads.append(1) or trained.community.history)
    scorer = trained.models[kind].scorer(community)
    assert loads == [1]
    del community.__dict__["history"]
    assert scorer.score(new(answer("a")), {}, read)
    assert loads == [1]


@every_kind
def test_a_rival_lowers_an_earlier_answers_chance(score, kind):
    first = answer("a", text=POOR)
    assert (
        score(kind, new(first, answer("b", "sage", text=GOOD)))[0].probability < score(kind, new(first))[0].probability
    )


def test_the_starter_explains_itself(score):
    doctor = Member(id="doc", role="doctor", title="Consultant")
    brief, full = score("starter", new(answer("a", "x", text="Hugs!"), answer("b", "doc", text=GOOD * 20)), [doctor])
    assert set(brief.reasons) == {Influence("rivals", False), Influence("length", False)}
    assert set(full.reasons) == {Influence("rivals", True), Influence("standing", True), Influence("length", True)}


def test_the_blend_learns_wording_and_records_and_says_so(score):
    vague, concrete, sage = score("blend", new(answer("a", "ann", text=POOR), answer("b", "bo"), answer("c", "sage")))
    assert vague.probability < concrete.probability < sage.probability
    assert vague.probability + concrete.probability + sage.probability < 1
    assert Influence("wording", False) in vague.reasons
    assert Influence("record", True) in sage.reasons


def test_a_lone_answer_is_not_certain(score):
    poor, good = (score("blend", new(answer("a", text=text)))[0].probability for text in (POOR, GOOD))
    assert poor + 0.1 < good < 0.95


@pytest.mark.parametrize("kind", ["paper", "blend"])
def test_highlighted_words_are_the_answers_own(score, kind):
    spoken, written = score(
        kind, new(Answer(id="voice", voice_seconds=9), answer("a", text="REST, rest the Rash xyzzy"))
    )
    assert spoken.words == ()
    assert sorted(written.words) == ["rash", "rest"]


def test_serving_needs_no_training_library_and_no_pickle(trained):
    script = """
import sys
from pathlib import Path
from types import SimpleNamespace
import numpy as np
from engines.acceptance.engine import AcceptanceEngine
from engines.text.patient import Patient
from tests.engines.acceptance.threads import answer, community_of, thread
nobody = Patient(None, None)
read = lambda texts: [SimpleNamespace(words=text.split(), vector=np.ones(4) / 2, patient=nobody) for text in texts]
scorer = AcceptanceEngine(None, None).load("blend", Path(sys.argv[1])).scorer(community_of([]))
print(len(scorer.score(thread("q", answer("a")), {}, read)), {"torch", "gensim", "sklearn"} & set(sys.modules))
"""
    folder, environment = trained.folders["blend"], os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    result = subprocess.run([sys.executable, "-c", script, folder], env=environment, capture_output=True, text=True)
    assert result.stdout == "1 set()\n", result.stderr
    assert {path.suffix for path in folder.iterdir()} == {".json", ".onnx", ".npz"}
