"""Fits the blend: among each question's short list, who answered?"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engines.arrays import Matrix
from engines.helpers.blend import PRIOR_WEIGHTS, with_mint
from engines.helpers.features import Columns, PeerFeaturizer
from engines.helpers.paper.mint import Encode, GraphEmbeddings
from engines.helpers.paper.sequences import SequenceBuilder
from engines.helpers.training.examples import CutoffExamples
from engines.learning.linear import ListwiseSoftmax, Prior
from engines.progress import with_progress
from engines.ranking import Scores

# How hard the weights are drawn to their priors. The data's pull grows by 1 with each question.
STIFFNESS = 30
# Added to each feature's spread, so that a rare feature cannot get a huge weight cheaply.
LEAST_SPREAD = 0.1


@dataclass(frozen=True)
class PeerList:
    thread: int
    names: list[str]
    features: Matrix
    credit: Scores
    """Each peer's target, which is above 0 for those who answered."""


def short_lists(
    groups: Sequence[CutoffExamples], sequences: SequenceBuilder, train: Callable[[Sequence[CutoffExamples]], Encode]
) -> Iterator[PeerList]:
    """Yields the short lists. Each half is scored by a MINT trained on the other, so that it is not overrated."""
    middle = np.median([case.thread for group in groups for case in group.cases])
    early, late = (_part(groups, middle, is_early) for is_early in (True, False))
    for seen, scored in ((early, late), (late, early)):
        encode = train(seen)
        for group in with_progress(scored, "Replaying the history"):
            yield from _replay(group, sequences, encode)


def _part(groups: Sequence[CutoffExamples], middle: float, early: bool) -> list[CutoffExamples]:
    parts = (replace(one, cases=[case for case in one.cases if (case.thread <= middle) == early]) for one in groups)
    return [part for part in parts if part.cases]


def _replay(group: CutoffExamples, sequences: SequenceBuilder, encode: Encode) -> Iterator[PeerList]:
    snapshot = group.snapshot
    features = PeerFeaturizer(snapshot)
    queries = [case.query for case in group.cases]
    lists = [features.short_list(query, snapshot.seniors(query, snapshot.history.peers)) for query in queries]
    embeddings = GraphEmbeddings(encode, sequences, snapshot, np.unique(np.concatenate([peers for peers, _ in lists])))
    for case, seeker, (peers, columns) in zip(group.cases, embeddings.seekers(queries), lists, strict=True):
        if (answered := np.isin(peers, case.helpers)).any():
            full: Columns = with_mint(columns, embeddings.scores(seeker, peers))
            table = np.array(list(full.values()), np.float32).T
            # A thread with many answers counts for more, but not in proportion.
            yield PeerList(case.thread, list(full), table - table.mean(axis=0), answered / np.sqrt(len(case.helpers)))


def fit_blend_without(name: str, lists: Sequence[PeerList]) -> dict[str, float]:
    """Returns the weights of a blend in which one feature has no say."""
    blind = [replace(one, features=one.features * (np.array(one.names) != name)) for one in lists]
    return fit_blend(blind) | {name: 0}


def fit_blend(lists: Sequence[PeerList]) -> dict[str, float]:
    """Returns each feature's weight. A question counts once in all, however many cutoffs it was replayed from."""
    if not lists:
        return PRIOR_WEIGHTS
    features = np.concatenate([one.features for one in lists])
    scale = len({one.thread for one in lists}) / sum(one.credit.sum() for one in lists)
    stds = 1 / (math.sqrt(STIFFNESS) * (features.std(axis=0) + LEAST_SPREAD))
    priors = [Prior(PRIOR_WEIGHTS.get(name, 0), float(std)) for name, std in zip(lists[0].names, stds, strict=True)]
    weights = ListwiseSoftmax([scale * one.credit for one in lists]).fit(features, priors)
    return dict(zip(lists[0].names, weights.tolist(), strict=True))
