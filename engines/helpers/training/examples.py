"""Replays the history for training: at each of many cutoffs, questions from soon after it and from much later."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engines.arrays import Indices
from engines.community import Community
from engines.helpers.snapshot import CommunitySnapshot, PeerQuery
from engines.trainable import Example

NEWEST_QUESTIONS = 3_000
CUTOFFS = 60
LATE_QUESTIONS = 40
FURTHEST_SHARE = 0.25
FURTHEST = 800


@dataclass(frozen=True)
class AnsweredQuery:
    thread: int
    query: PeerQuery
    helpers: Indices
    """The peers who answered. At a cutoff, only those whom the bot could have asked."""


@dataclass(frozen=True)
class CutoffExamples:
    snapshot: CommunitySnapshot
    cases: list[AnsweredQuery]


def replay_history(
    community: Community, whole: CommunitySnapshot, examples: Sequence[Example], seed: int
) -> list[CutoffExamples]:
    cases = _cases(community, whole, examples)
    random = np.random.default_rng(seed)
    furthest = min(int(FURTHEST_SHARE * len(cases)), FURTHEST)
    replayed = []
    # The first tenth has too little behind it to learn from.
    for block in np.array_split(np.arange(len(cases))[len(cases) // 10 :][-NEWEST_QUESTIONS:], CUTOFFS):
        if len(block):
            later = np.arange(block[-1] + 1, min(block[0] + furthest, len(cases)))
            snapshot = replace(whole, cutoff=cases[block[0]].query.moment)
            chosen = [cases[at] for at in (*block, *random.permutation(later)[:LATE_QUESTIONS])]
            offered = [
                replace(case, helpers=case.helpers[snapshot.seniors(case.query, case.helpers)]) for case in chosen
            ]
            replayed.append(CutoffExamples(snapshot, [case for case in offered if len(case.helpers)]))
    return [group for group in replayed if group.cases]


def _cases(community: Community, whole: CommunitySnapshot, examples: Sequence[Example]) -> list[AnsweredQuery]:
    history = whole.history
    helpers = defaultdict(list)
    for peer, thread in zip(history.peer_answers.people.tolist(), history.peer_answers.threads.tolist(), strict=True):
        helpers[thread].append(peer)
    threads = {question.id: thread for thread, question in enumerate(community.history)}
    cases = []
    for example in examples[-NEWEST_QUESTIONS * 10 // 9 :]:
        thread = threads[example.question.id]
        query = whole.texts.query(example.question, example.reading, history.askers[thread], history.asked_at[thread])
        cases.append(AnsweredQuery(thread, query, np.array(helpers[thread], np.intp)))
    return sorted(cases, key=lambda case: case.query.moment)
