"""A short list of peers for a question, and what is known of each."""

import numpy as np

from engines.arrays import Mask, Places, largest
from engines.helpers.activity import activity
from engines.helpers.affinity import Affinity
from engines.helpers.snapshot import Ask, Snapshot
from engines.helpers.timeline import DAY
from engines.ranking import Scores
from engines.text.encoder import Matrix

Columns = dict[str, Scores]

MOST_ACTIVE = 50
MOST_ALIKE = 30
CLOSEST_PROFILES = 20
EARLIER_HELPERS = 10
STANDING = ("share of visits", "share of 200 answers", "weeks active")
# Last week's activity foretells tomorrow better than next spring, so these get a second weight for a late question.
PERISHABLE = ("share of 40 answers", "share of 3 days", "share of 20 days", "answers", "days quiet")
HALF_STALE_IN_DAYS = 20


class Features:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._helps = snapshot, snapshot.helps
        self._activity, self._affinity = activity(snapshot.ledger, snapshot.cutoff), Affinity(snapshot)
        self._standing = np.sum([self._activity[name] for name in STANDING], axis=0)
        self._helped = snapshot.ledger.askers[self._helps.threads]

    def short_list(self, ask: Ask, eligible: Mask, count: int = 0) -> tuple[Places, Columns]:
        """At least `count` peers, if so many are eligible."""
        profiles, earlier = self._snapshot.profiles, self._earlier_helpers(ask)
        likeness = self._affinity.likeness(ask)
        lists = [
            largest(self._standing, eligible, max(MOST_ACTIVE, count)),
            largest(self._affinity.votes(likeness), eligible, MOST_ALIKE),
            largest(profiles.rough_cosines(ask.subject.vector), eligible & profiles.given, CLOSEST_PROFILES),
            earlier[eligible[earlier]][-EARLIER_HELPERS:],
        ]
        peers = np.unique(np.concatenate(lists))
        return peers, self._columns(ask, peers, likeness, earlier)

    def of(self, ask: Ask, peers: Places) -> Columns:
        return self._columns(ask, peers, self._affinity.likeness(ask), self._earlier_helpers(ask))

    def days_since_answering(self, ask: Ask, columns: Columns) -> Scores:
        return np.where(columns["newcomer"], np.inf, np.expm1(columns["days quiet"]) + self._silence(ask))

    def _silence(self, ask: Ask) -> float:
        """Days from the last known answer to the question."""
        return float(max(ask.moment - self._helps.times[-1], 0) / DAY) if len(self._helps) else 0

    def _earlier_helpers(self, ask: Ask) -> Places:
        known = ask.asker != self._snapshot.ledger.stranger
        return np.asarray(self._helps.people[(self._helped == ask.asker) & known])

    def _columns(self, ask: Ask, peers: Places, likeness: Matrix, earlier: Places) -> Columns:
        snapshot, stages = self._snapshot, self._snapshot.ledger.stages
        levels, (level,) = snapshot.seniority(peers, ask), snapshot.seniority([ask.asker], ask)
        (stage,) = stages.current(np.array([ask.asker]), ask.moment)
        staleness = 1 - 0.5 ** (self._silence(ask) / HALF_STALE_IN_DAYS)
        return {
            **{name: column[peers] for name, column in self._activity.items()},
            **{f"{name}, if stale": staleness * self._activity[name][peers] for name in PERISHABLE},
            **self._affinity.lifts(likeness, peers),
            "profile": (snapshot.roster.profiles[peers] @ ask.subject.vector).astype(np.float64),
            "helped before": np.log1p((earlier[:, None] == peers).sum(axis=0)),
            "reached the stage": stages.have_reached(peers, ask.moment, stage).astype(np.float64),
            "seniority": levels,
            "seniority gap": np.log1p(np.maximum(levels - level, 0)),
        }
