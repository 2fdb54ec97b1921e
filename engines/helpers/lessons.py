"""Replays the history for training: at each of many cutoffs, some of the questions that came next.

Some follow their cutoff closely, as in a live community. Others come long after it, as they do after an import.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engines.arrays import Places
from engines.community import Community
from engines.helpers.snapshot import Ask, Snapshot
from engines.trainable import Example

NEWEST_QUESTIONS = 3_000
CUTOFFS = 60
LATE_QUESTIONS = 40
FURTHEST_SHARE = 0.25
FURTHEST = 800


@dataclass(frozen=True)
class Case:
    thread: int
    ask: Ask
    helpers: Places
    """The peers who answered. In a lesson, only those whom the bot could have asked."""


@dataclass(frozen=True)
class Lesson:
    snapshot: Snapshot
    cases: list[Case]


def replay(community: Community, whole: Snapshot, examples: Sequence[Example], seed: int) -> list[Lesson]:
    cases, random = _cases(community, whole, examples), np.random.default_rng(seed)
    furthest = min(int(FURTHEST_SHARE * len(cases)), FURTHEST)
    replayed = []
    # The first tenth has too little behind it to learn from.
    for block in np.array_split(np.arange(len(cases))[len(cases) // 10 :][-NEWEST_QUESTIONS:], CUTOFFS):
        if len(block):
            later = np.arange(block[-1] + 1, min(block[0] + furthest, len(cases)))
            snapshot = replace(whole, cutoff=cases[block[0]].ask.moment)
            chosen = [cases[at] for at in (*block, *random.permutation(later)[:LATE_QUESTIONS])]
            offered = [replace(case, helpers=case.helpers[snapshot.seniors(case.ask, case.helpers)]) for case in chosen]
            replayed.append(Lesson(snapshot, [case for case in offered if len(case.helpers)]))
    return [lesson for lesson in replayed if lesson.cases]


def _cases(community: Community, whole: Snapshot, examples: Sequence[Example]) -> list[Case]:
    ledger, helpers = whole.ledger, defaultdict(list)
    for peer, thread in zip(ledger.helps.people.tolist(), ledger.helps.threads.tolist(), strict=True):
        helpers[thread].append(peer)
    threads = {question.id: thread for thread, question in enumerate(community.history)}
    cases = []
    for example in examples[-NEWEST_QUESTIONS * 10 // 9 :]:
        thread = threads[example.question.id]
        subject = whole.topics.subject(example.question, example.reading)
        cases.append(
            Case(
                thread, Ask(ledger.askers[thread], ledger.asked_at[thread], subject), np.array(helpers[thread], np.intp)
            )
        )
    return sorted(cases, key=lambda case: case.ask.moment)
