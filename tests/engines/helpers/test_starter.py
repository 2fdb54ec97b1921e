import pytest

from benchmarks.helpers_community import community_of
from engines.helpers.starter import StarterPeers
from engines.records import Member
from tests.engines.helpers.asking import ranked, thread

PEERS = [Member(id=id, role="peer") for id in ("cook", "sleeper", "new")]
HISTORY = [
    thread(f"{text} {day}", "asker", day, [peer], text)
    for day in range(5)
    for peer, text in (("cook", "food"), ("sleeper", "sleep"))
]


@pytest.mark.parametrize(("text", "order"), [("food", "cook new sleeper"), ("sleep", "sleeper new cook")])
def test_whoever_has_answered_such_questions_comes_first_and_is_told_so(text, order):
    matches = ranked(StarterPeers().ranker(community_of(PEERS, HISTORY)), text=text)
    assert list(matches) == order.split()
    assert [match.reasons for match in matches.values()] == [("similar-cases",), (), ()]


def test_a_question_like_no_other_favours_nobody():
    matches = ranked(StarterPeers().ranker(community_of(PEERS, HISTORY)), text="work")
    assert [match.score for match in matches.values()] == pytest.approx([0, 0, 0], abs=1e-6)
