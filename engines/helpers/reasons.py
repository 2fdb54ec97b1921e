"""Why a peer was chosen. A reason is given only if it is true of them, and the model counts it in their favour."""

import numpy as np

from engines.arrays import Mask
from engines.helpers.features import Columns
from engines.ranking import CLOSE_PROFILE, Reason, Scores

LATELY_IN_DAYS = 30
# They take such questions a third more often than their share.
CLEAR_LIFT = np.log(4 / 3)
# Half the community's usual wait.
CLEARLY_SOONER = np.log(1 / 2)


def reasons(columns: Columns, pulls: Columns, days_since_answering: Scores) -> list[tuple[Reason, ...]]:
    """For each peer, the strongest first."""

    def pull(*names: str) -> Scores:
        return np.asarray(np.sum([pulls[name] for name in names], axis=0))

    shares = pull(*(name for name in pulls if name.startswith("share of")))
    alike = np.maximum(columns["close meaning"], columns["wording"]) >= CLEAR_LIFT
    grounds: dict[Reason, tuple[Mask, Scores]] = {
        "profile": (columns["profile"] >= CLOSE_PROFILE, pull("profile")),
        "similar-cases": (alike, pull("close meaning", "meaning", "wording")),
        "helped-before": (columns["helped before"] > 0, pull("helped before")),
        "active": (days_since_answering <= LATELY_IN_DAYS, shares),
        "quick": (columns["delay"] <= CLEARLY_SOONER, pull("delay")),
    }
    strengths = np.array([holds * strength for holds, strength in grounds.values()]).T
    names = list(grounds)
    return [tuple(names[at] for at in np.argsort(-row, kind="stable") if row[at] > 0) for row in strengths]
