from benchmarks.helpers_community import community_of, examples_of
from engines.helpers.engine import HelpersEngine
from engines.learning.timeline import before_evaluation, training_split
from engines.records import Member
from tests.engines.helpers.asking import thread

PEERS = [Member(id=id, role="peer") for id in ("ann", "bob")]


def test_a_comparison_hides_late_answers_and_later_threads():
    history = [thread("old", "x", 1, ["ann"], answered=9), thread("judged", "y", 5, ["bob"]), thread("later", "z", 6)]
    (left,) = before_evaluation(community_of(PEERS, history), examples_of(history[1:2])).history
    assert (left.id, left.answers) == ("old", ())


def test_a_fit_sees_its_examples_and_the_unlabelled_questions_before_them():
    history = [thread(id, "x", at, ["ann"] * (id[0] == "l")) for at, id in enumerate(["u1", "l1", "l2", "u2", "l3"])]
    community = community_of(PEERS, history)
    seen = training_split(community, examples_of(history[2:3]), HelpersEngine(community).is_labelled)
    assert [question.id for question in seen.history] == ["u1", "l2"]
