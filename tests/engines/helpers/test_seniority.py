from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.helpers.seniority import Seniority
from engines.records import Member

NOW = datetime(2027, 1, 1, tzinfo=UTC)
LAST_YEAR = NOW - timedelta(days=365)


def level(threads=(), **fields):
    return Seniority([Member(id="m", **fields)], [("m", at) for at in threads]).at(NOW)[0]


@pytest.mark.parametrize(
    "more",
    [
        {"threads": [LAST_YEAR]},
        {"stages": [{"stage": "treatment"}]},
        {"joined_at": LAST_YEAR},
        {"diagnosed_at": LAST_YEAR},
        {"role": "peer", "verified": True},
    ],
)
def test_each_factor_raises_seniority(more):
    assert level(**more) > level()


def test_what_came_after_the_question_does_not_count():
    later = NOW + timedelta(days=1)
    assert level([later], stages=[{"stage": "recovery", "since": later}], joined_at=later) == level()


def test_ten_years_of_illness_outweigh_having_joined_last_week():
    veteran = level(diagnosed_at=NOW - timedelta(days=3650), joined_at=NOW - timedelta(days=7))
    assert veteran > level([LAST_YEAR] * 3, joined_at=NOW - timedelta(days=90))


def test_naming_a_stage_again_is_not_a_further_stage():
    assert level(stages=[{"stage": "treatment"}, {"stage": "Treatment", "since": LAST_YEAR}]) == level(
        stages=[{"stage": "treatment"}]
    )


def test_tenure_runs_from_the_first_thread_when_no_joining_date_is_given():
    assert level([LAST_YEAR]) == level([LAST_YEAR], joined_at=LAST_YEAR) > level([None])


@given(threads=st.integers(0, 500), more=st.integers(1, 3), days=st.integers(0, 9000), minutes=st.integers(1, 10**6))
def test_whoever_leads_on_tenure_and_threads_is_senior_even_to_an_approved_peer(threads, more, days, minutes):
    joined = NOW - timedelta(days=days)
    behind = level([None] * threads, joined_at=joined, role="peer", verified=True)
    assert level([None] * (threads + more), joined_at=joined - timedelta(minutes=minutes)) > behind
