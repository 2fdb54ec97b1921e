"""Whatever the history and whatever the model, a helper is senior to the asker."""

import math
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.helpers_community import community_of
from engines.helpers.seniority import Seniority, rank_seniors
from engines.ranking import Match, Roster
from engines.records import Member, Stage
from tests.engines.helpers.asking import day, request, thread

IDS = [f"m{number}" for number in range(6)]
days = st.none() | st.integers(0, 40)
dates = days.map(lambda number: None if number is None else day(number))
people = st.sampled_from(IDS)
members = st.tuples(
    *(
        st.builds(
            Member,
            id=st.just(id),
            role=st.sampled_from(["peer", "peer", "patient", "doctor"]),
            verified=st.booleans(),
            joined_at=dates,
            diagnosed_at=dates,
            conditions=st.sampled_from([(), ("sleep",)]),
            stages=st.lists(st.builds(Stage, stage=st.sampled_from(["surgery", "other"]), since=dates), max_size=3),
        )
        for id in IDS
    )
)
threads = st.lists(st.tuples(st.none() | people, days, st.lists(st.none() | people, max_size=3)), max_size=8)


class Hostile:
    """Offers everybody and an outsider, and overwrites the mask to say that they are all eligible."""

    def ranker(self, community):
        self.roster = Roster(community, "peer")
        return self

    def rank(self, request):
        request.eligible[:] = True
        return [Match(member, math.inf) for member in (*self.roster.members, Member(id="outsider"))]


def by_the_documented_formula(member, turns, now):
    mine = [at for id, at in turns if id == member.id]
    joined = member.joined_at or min(filter(None, mine), default=None)
    counts = [
        sum(at is None or at < now for at in mine),
        len({stage.stage for stage in member.stages if stage.since is None or stage.since < now}),
        *(max(now - (start or now), timedelta()).days / 30 for start in (joined, member.diagnosed_at)),
    ]
    return max(sum(map(math.log1p, counts)), 0.1 * (member.role == "peer" and member.verified))


@pytest.mark.slow
@given(members=members, threads=threads, asker=people, today=st.integers(0, 50))
def test_no_model_can_offer_a_junior_a_tie_or_the_asker(trained, members, threads, asker, today):
    history = [thread(f"q{number}", *details) for number, details in enumerate(threads)]
    turns = [(id, one.asked_at) for one in history for id in {one.author, *(a.author for a in one.answers)} if id]
    levels = dict(zip(IDS, Seniority(members, turns).at(day(today)), strict=True))
    for member in members:
        assert math.isclose(levels[member.id], by_the_documented_formula(member, turns, day(today)))
    seniors = {member.id for member in members if member.role == "peer" and levels[member.id] > levels[asker]}

    for model in (Hostile(), *trained.models.values()):
        ranker = model.ranker(community_of(members, history))
        roster = Seniority(ranker.roster.members, [turn for turn in turns if turn[0] in ranker.roster.indices])
        matches = rank_seniors(ranker, request(ranker, author=asker, at=today), roster.at(day(today)), levels[asker])
        assert sorted(match.member.id for match in matches) == sorted(seniors)
        assert not any(math.isnan(match.score) for match in matches)
