from dataclasses import replace

import pytest

from benchmarks.helpers_community import community_of, examples_of
from engines.activity import Activity, Response
from engines.helpers.starter import StarterPeers
from engines.learning.timeline import DAY, HOUR, before_evaluation
from engines.records import Member
from tests.engines.helpers.asking import day, ranked, thread


def answer(member, on, hours=1, question="q"):
    return Response(question, member, True, None if on is None else day(on).timestamp(), hours * HOUR)


def miss(member, on):
    return Response("q", member, False, day(on).timestamp())


def activity(*responses):
    return Activity(lambda: responses)


def test_an_answer_counts_half_after_sixty_days_and_an_undated_one_as_the_oldest():
    habits = activity(answer("new", 120), answer("old", 60), answer("oldest", 0), answer("undated", None))
    assert habits.of(["new", "old", "undated", "stranger"]).answers == pytest.approx([1, 0.5, 0.25, 0])


def test_an_answer_is_half_as_late_after_a_hundred_more():
    busy = activity(answer("early", 1), *[answer("other", 1.5)] * 99, answer("last", 2))
    assert busy.of(["early", "last"]).latest == pytest.approx([0.5, 1])


def test_a_history_with_no_dates_is_counted_plainly():
    undated = activity(*[Response("q", member, True, None) for member in "aab"])
    assert [column.tolist() for column in undated.of("ab")] == [[2, 1], [2, 1], [0, 0], [0, 0]]


@pytest.mark.parametrize(
    "responses",
    [
        pytest.param([answer("b", 1), answer("b", 1), answer("a", 1)], id="often"),
        pytest.param([answer("b", 90), answer("a", 1)], id="lately"),
        pytest.param([answer("b", 1, hours=1), answer("a", 1, hours=20)], id="fast"),
        pytest.param([answer("b", 1, hours=-5), answer("a", 1, hours=20)], id="dated before its question"),
        pytest.param([miss("a", 1)], id="not passing"),
    ],
)
def test_the_peers_starter_prefers_whoever_answers(responses):
    community = community_of([Member(id=id, role="peer") for id in "ab"], [])
    assert list(ranked(StarterPeers().ranker(community))) == ["a", "b"]
    assert list(ranked(StarterPeers().ranker(replace(community, activity=activity(*responses))))) == ["b", "a"]


def test_a_new_peer_with_a_fitting_profile_comes_before_a_regular_without_one():
    peers = [Member(id="regular", role="peer", profile="food"), Member(id="new", role="peer", profile="sleep")]
    community = replace(community_of(peers, []), activity=activity(*[answer("regular", n) for n in range(20)]))
    assert list(ranked(StarterPeers().ranker(community))) == ["new", "regular"]


@pytest.mark.parametrize(
    "hide",
    [lambda whole, one: whole.without({one.id}), lambda whole, one: before_evaluation(whole, examples_of([one]))],
)
def test_a_comparison_sees_no_activity_from_its_own_questions_or_after_them(hide):
    history = [thread("old", "x", 1), thread("held out", "x", 10)]
    responses = activity(
        answer("before", 2, question="old"),
        answer("late", 11, question="old"),
        answer("undated", None, question="held out"),
        answer("not learnable", 12, question="no consent"),
        Response("old", "passed later", False, day(10).timestamp() + DAY),
    )
    past = hide(replace(community_of([], history), activity=responses), history[1])
    assert [one.member for one in past.activity.load_responses()] == ["before"]
