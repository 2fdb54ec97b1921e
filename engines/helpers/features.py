"""A short list of peers for a question, and what is known of each."""

import numpy as np

from engines.arrays import Indices, Mask, Matrix, top_indices
from engines.helpers.activity import Affinity, activity
from engines.helpers.past_threads import CLEAR_LIFT
from engines.helpers.snapshot import CommunitySnapshot, PeerQuery
from engines.learning.timeline import DAY
from engines.ranking import CLOSE_PROFILE, Reason, Scores, strongest_reasons

Columns = dict[str, Scores]

MOST_ACTIVE = 50
MOST_ALIKE = 30
CLOSEST_PROFILES = 20
EARLIER_HELPERS = 10
ACTIVITY_FEATURES = ("share of visits", "share of 200 answers", "weeks active")
# Last week's activity foretells tomorrow better than next spring, so these get a second weight for a late question.
SHORT_LIVED = ("share of 40 answers", "share of 3 days", "share of 20 days", "answers", "days quiet")
HALF_STALE_IN_DAYS = 20
LATELY_IN_DAYS = 30
# Half the community's usual wait.
CLEARLY_SOONER = np.log(1 / 2)


class PeerFeaturizer:
    def __init__(self, snapshot: CommunitySnapshot) -> None:
        self._snapshot = snapshot
        self._answers = snapshot.peer_answers
        self._activity = activity(snapshot.history, snapshot.cutoff)
        self._affinity = Affinity(snapshot)
        self._overall_activity = np.sum([self._activity[name] for name in ACTIVITY_FEATURES], axis=0)
        self._helped = snapshot.history.askers[self._answers.threads]

    def short_list(
        self, query: PeerQuery, eligible: Mask, count: int = 0, unseen: Scores | float = 0
    ) -> tuple[Indices, Columns]:
        """Returns a short list of at least `count` peers, if so many are eligible, and their features."""
        profiles = self._snapshot.profiles
        earlier = self._earlier_helpers(query)
        similarity = self._affinity.similarity(query)
        lists = [
            top_indices(self._overall_activity + len(ACTIVITY_FEATURES) * unseen, eligible, max(MOST_ACTIVE, count)),
            top_indices(self._affinity.votes(similarity), eligible, MOST_ALIKE),
            top_indices(profiles.rough_cosines(query.vector), eligible & profiles.given, CLOSEST_PROFILES),
            earlier[eligible[earlier]][-EARLIER_HELPERS:],
        ]
        peers = np.unique(np.concatenate(lists))
        return peers, self._columns(query, peers, similarity, earlier)

    def of(self, query: PeerQuery, peers: Indices) -> Columns:
        return self._columns(query, peers, self._affinity.similarity(query), self._earlier_helpers(query))

    def reasons(self, query: PeerQuery, columns: Columns, contributions: Columns) -> list[tuple[Reason, ...]]:
        """Returns the reasons that are true of each peer and raised their score, strongest first."""

        def contribution(*names: str) -> Scores:
            return np.asarray(np.sum([contributions[name] for name in names], axis=0))

        days_quiet = np.where(columns["newcomer"], np.inf, np.expm1(columns["days quiet"]) + self._silence(query))
        shares = contribution(*(name for name in contributions if name.startswith("share of")))
        alike = np.maximum(columns["close meaning"], columns["wording"]) >= CLEAR_LIFT
        grounds: dict[Reason, tuple[Mask, Scores]] = {
            "profile": (columns["profile"] >= CLOSE_PROFILE, contribution("profile")),
            "similar-cases": (alike, contribution("close meaning", "meaning", "wording")),
            "helped-before": (columns["helped before"] > 0, contribution("helped before")),
            "active": (days_quiet <= LATELY_IN_DAYS, shares),
            "quick": (columns["delay"] <= CLEARLY_SOONER, contribution("delay")),
        }
        return strongest_reasons(grounds)

    def _silence(self, query: PeerQuery) -> float:
        """Returns the days from the last known answer to the question."""
        return float(max(query.moment - self._answers.times[-1], 0) / DAY) if len(self._answers) else 0

    def _earlier_helpers(self, query: PeerQuery) -> Indices:
        known = query.asker != self._snapshot.history.stranger
        return np.asarray(self._answers.people[(self._helped == query.asker) & known])

    def _columns(self, query: PeerQuery, peers: Indices, similarity: Matrix, earlier: Indices) -> Columns:
        snapshot = self._snapshot
        stages = snapshot.history.stages
        levels, asker_level = snapshot.seniority(peers, query)
        (stage,) = stages.current(np.array([query.asker]), query.moment)
        staleness = 1 - 0.5 ** (self._silence(query) / HALF_STALE_IN_DAYS)
        return {
            **{name: column[peers] for name, column in self._activity.items()},
            **{f"{name}, if stale": staleness * self._activity[name][peers] for name in SHORT_LIVED},
            **self._affinity.lifts(similarity, peers),
            "profile": (snapshot.roster.profiles[peers] @ query.vector).astype(np.float64),
            "helped before": np.log1p((earlier[:, None] == peers).sum(axis=0)),
            "reached the stage": stages.have_reached(peers, query.moment, stage).astype(np.float64),
            "seniority": levels,
            "seniority gap": np.log1p(np.maximum(levels - asker_level, 0)),
        }
