"""Nothing that came later reaches a feature, a fit or a comparison."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.helpers_community import community_of
from engines.community import Contact
from engines.helpers.activity import activity
from engines.helpers.engine import HelpersEngine
from engines.helpers.history import ThreadHistory
from engines.helpers.paper.sequences import SequenceBuilder
from engines.helpers.snapshot import CommunitySnapshot
from engines.learning.timeline import before_evaluation
from engines.records import Member
from tests.engines.helpers.asking import day, thread

PEERS = [Member(id=id, role="peer") for id in ("ann", "bob")]


@pytest.mark.slow
def test_training_at_a_cutoff_sees_what_serving_saw_then(trained):
    cutoff = trained.recent[0].question.asked_at.timestamp()
    whole, then = (
        CommunitySnapshot.of(trained.community),
        CommunitySnapshot.of(before_evaluation(trained.community, trained.recent)),
    )
    replayed, served = activity(whole.history, cutoff), activity(then.history, np.inf)
    for name, column in served.items():
        np.testing.assert_allclose(replayed[name], column, err_msg=name)
    encoding, peers = trained.models["paper"].mint.encoding, whole.history.peers
    np.testing.assert_allclose(
        SequenceBuilder(whole, encoding).of_people(peers, cutoff),
        SequenceBuilder(then, encoding).of_people(peers, np.inf),
        atol=0.01,
    )


def test_undated_questions_keep_their_order():
    history = ThreadHistory(community_of(PEERS, [thread("a", "x", None, ["ann"]), thread("b", "y", None, ["bob"])]))
    assert history.known_peers(history.asked_at[1]).tolist() == [True, False]


def test_a_pass_counts_only_once_it_is_known():
    community = community_of(PEERS, [thread("q", "x", 1, ["bob"])])
    history = ThreadHistory(
        replace(community, contacts=[Contact("q", "ann", "passed"), Contact("q", "bob", "answered")])
    )
    assert not activity(history, day(1).timestamp())["pings declined"].any()
    ann, bob = activity(history, np.inf)["pings declined"]
    assert ann > bob == 0


@pytest.mark.parametrize(("author", "helpers", "labelled"), [("x", ["ann"], True), ("ann", ["ann", "y"], False)])
def test_a_label_is_an_answer_from_another_peer(author, helpers, labelled):
    assert HelpersEngine(community_of(PEERS, [])).is_labelled(thread("q", author, 1, helpers)) == labelled
