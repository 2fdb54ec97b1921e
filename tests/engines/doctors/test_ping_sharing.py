from collections import Counter

import pytest

from engines.doctors.starter import StarterDoctors
from tests.engines.doctors.clinic import community, doctor, ids, request

VETERANS = [doctor(f"veteran {number}", profile="Eczema, rashes and itchy skin") for number in range(10)]
OTHERS = [doctor(f"other {number}", profile="Mole checks") for number in range(10)]
ANSWERS = {one.id: 50 for one in VETERANS}


@pytest.fixture(scope="module")
def rash(resources):
    return resources.reader.read("I have an itchy rash and eczema")


def serve(ranker, readings, answers=ANSWERS, **options):
    pings, lists = Counter(), []
    for reading in readings:
        asked = request(ranker, reading, recent_pings=pings, answers=answers, **options)
        lists.append(ranker.rank(asked))
        pings.update(ids(lists[-1][: asked.pinged]))
    return pings, lists


@pytest.fixture(scope="module")
def ranker(resources):
    ranker = StarterDoctors().ranker(community(resources, VETERANS + OTHERS))
    # As a trained model is served: nothing but the share then stands between the best and every ping.
    ranker.evenly = False
    return ranker


@pytest.mark.parametrize(("count", "pinged"), [(1, 1), (2, 2), (10, 6)])
def test_the_less_used_half_get_their_share_and_all_of_them_a_turn(ranker, rash, count, pinged):
    pings, lists = serve(ranker, [rash] * 100, count=count, pinged=pinged)
    turns = [pings[one.id] for one in OTHERS]
    assert sum(turns) / pings.total() == pytest.approx(0.3, abs=0.015)
    assert max(turns) - min(turns) <= 1
    for matches in lists:
        scores = [match.score for match in matches]
        assert len(set(ids(matches))) == count and scores == sorted(scores, reverse=True)
        assert all(("turn" in match.reasons) == (match.member in OTHERS) for match in matches)


def test_turns_go_to_the_questions_that_suit_them(ranker, resources, rash):
    mole = resources.reader.read("A dark spot on my skin is growing, with a bit of eczema near it")
    _, lists = serve(ranker, [rash, mole] * 100, count=1)
    on_rashes, on_moles = (sum(one[0].member in OTHERS for one in lists[start::2]) for start in (0, 1))
    assert on_moles > 2 * on_rashes


def test_an_emergency_owes_them_nothing(ranker, rash):
    pings, _ = serve(ranker, [rash] * 30, urgent=True)
    assert set(pings) <= set(ANSWERS)


def test_the_best_doctor_keeps_their_ping_however_much_is_owed(ranker, rash):
    matches = ranker.rank(request(ranker, rash, answers=ANSWERS, recent_pings=ANSWERS))
    assert [match.member in VETERANS for match in matches] == [True, False]


def test_pings_to_doctors_who_are_not_eligible_run_up_no_debt(ranker, rash):
    pings = {"veteran 5": 500, "veteran 0": 2, "other 0": 2}
    asked = request(ranker, rash, count=1, only={"veteran 0", "other 0"}, answers=ANSWERS, recent_pings=pings)
    assert ids(ranker.rank(asked)) == ["veteran 0"]


def test_open_pings_count_against_a_doctor(ranker, rash):
    asked = request(ranker, rash, count=1, urgent=True, only={"veteran 0", "veteran 1"}, open_pings={"veteran 0": 1})
    assert ids(ranker.rank(asked)) == ["veteran 1"]


def test_on_day_one_equal_doctors_share_equally(resources, rash):
    pings, _ = serve(StarterDoctors().ranker(community(resources, OTHERS)), [rash] * 25, answers={})
    assert set(pings.values()) == {5}


def test_where_all_are_less_used_the_best_does_not_get_every_ping(resources, rash):
    ranker = StarterDoctors().ranker(community(resources, [VETERANS[0], doctor("other 0", profile="Acne and rashes")]))
    ranker.evenly = False
    pings, _ = serve(ranker, [rash] * 30, answers={}, count=1)
    assert pings["veteran 0"] > pings["other 0"] > 0


def test_with_nobody_eligible_nobody_is_listed(ranker, rash):
    assert ranker.rank(request(ranker, rash, only=set())) == []
