import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.helpers_community import SUBJECTS, community_of
from engines.activity import Activity, Response
from engines.community import Contact
from engines.records import Member
from engines.workload import Workload
from tests.engines.helpers.asking import day, ranked, request, thread

pytestmark = pytest.mark.slow

LEARNED = pytest.mark.parametrize("kind", ["paper", "blend"])


@LEARNED
def test_a_new_asker_gets_peers_who_know_the_subject(trained, kind):
    ranker = trained.models[kind].ranker(trained.community)
    fits = [m.member.conditions == (text,) for text in SUBJECTS for m in ranked(ranker, text=text, count=5).values()]
    assert np.mean(fits) > 2 / len(SUBJECTS)


@LEARNED
def test_a_new_peer_is_ranked_by_their_application(trained, kind):
    new = [Member(id=subject, role="peer", verified=True, conditions=[subject]) for subject in SUBJECTS]
    ranker = trained.models[kind].ranker(replace(trained.community, members=[*trained.community.members, *new]))
    scores = np.array(
        [[matches[id].score for id in SUBJECTS] for matches in (ranked(ranker, text=t) for t in SUBJECTS)]
    )
    assert np.diag(scores).mean() > scores.mean()


@LEARNED
def test_an_open_ping_costs_more_than_a_recent_one(trained, kind):
    ranker = trained.models[kind].ranker(trained.community)
    loads = Workload(), Workload(recent_pings={"peer1": 2}), Workload(open_pings={"peer1": 2})
    free, recent, busy = (ranked(ranker, workload=load)["peer1"].score for load in loads)
    assert free > recent > busy


@LEARNED
def test_answers_that_may_not_be_learned_from_still_count_for_their_peer(trained, kind):
    unseen = Activity(lambda: [Response(f"private {n}", "peer1", True, day(600).timestamp()) for n in range(5)])
    communities = trained.community, replace(trained.community, activity=unseen)
    idle, busy = (ranked(trained.models[kind].ranker(one))["peer1"].score for one in communities)
    assert busy > idle + 1


def test_whoever_passes_is_asked_less(trained):
    passes = [Contact(question.id, "peer1", "passed") for question in trained.community.history[:5]]
    communities = trained.community, replace(trained.community, contacts=passes)
    willing, passing = (ranked(trained.models["blend"].ranker(one))["peer1"].score for one in communities)
    assert passing < willing


def test_reasons_are_true_of_the_peer(trained):
    peers = [Member(id=id, role="peer") for id in ("ann", "bob")] + [Member(id="cy", role="peer", profile="sleep")]
    history = [thread(f"s{n}", "pat", n, ["ann"], "sleep") for n in range(9)]
    history += [thread(f"f{n}", "kim", 90 + n, ["bob"], "food") for n in range(9)]
    ranker = trained.models["blend"].ranker(community_of(peers, history))
    reasons = {id: set(match.reasons) for id, match in ranked(ranker, author="pat", at=100).items()}
    assert reasons == {"ann": {"similar-cases", "helped-before"}, "bob": {"active"}, "cy": {"profile"}}
    assert ranked(ranker, at=400)["bob"].reasons == ()


def test_activity_still_tells_peers_apart_years_after_the_history_ends(trained):
    peers = [Member(id=id, role="peer", joined_at=day(0)) for id in ("left", "stayed")]
    history = [thread(f"q{n}", f"a{n}", 10 * n, ["left" if n < 30 else "stayed"]) for n in range(60)]
    assert list(ranked(trained.models["blend"].ranker(community_of(peers, history)), at=3000)) == ["stayed", "left"]


def test_the_short_list_finds_one_fitting_profile_among_many(trained):
    peers = [Member(id=f"p{n}", role="peer", profile="rare" if n == 333 else f"word{n % 40}") for n in range(600)]
    ranker = trained.models["blend"].ranker(community_of(peers, []))
    assert list(ranked(ranker, text="rare", count=1)) == ["p333"]
    assert len(ranked(ranker, count=200)) == 200


@LEARNED
def test_nobody_eligible_means_nobody(trained, kind):
    ranker = trained.models[kind].ranker(trained.community)
    assert ranker.rank(request(ranker, eligible=np.zeros(len(ranker.roster.members), bool))) == []


def test_serving_needs_no_training_library_and_no_pickle(trained):
    script = f"""
import sys, pathlib
from benchmarks.helpers_community import simulate
from engines.helpers.engine import HelpersEngine
from tests.engines.helpers.asking import ranked
community = simulate(0, 5, 10)
model = HelpersEngine(community).load("blend", pathlib.Path({str(trained.folder)!r}))
assert len(ranked(model.ranker(community))) == 5
assert not {{"torch", "gensim", "sklearn"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3], check=True)
    assert {path.name for path in trained.folder.iterdir()} == {"mint.network.content.onnx", "arrays.npz", "model.json"}
