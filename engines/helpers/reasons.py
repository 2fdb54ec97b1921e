"""Why a peer was chosen. A reason is given only if it is true of them, and the model counts it in their favour."""

import numpy as np

from engines.arrays import Mask
from engines.helpers.features import Columns
from engines.ranking import CLOSE_PROFILE, Reason, Scores, strongest_reasons

LATELY_IN_DAYS = 30
# They take such questions a third more often than their share.
CLEAR_LIFT = np.log(4 / 3)
# Half the community's usual wait.
CLEARLY_SOONER = np.log(1 / 2)


def peer_reasons(columns: Columns, contributions: Columns, days_since_answering: Scores) -> list[tuple[Reason, ...]]:
    """Returns each peer's reasons, the strongest first."""

    def contribution(*names: str) -> Scores:
        return np.asarray(np.sum([contributions[name] for name in names], axis=0))

    shares = contribution(*(name for name in contributions if name.startswith("share of")))
    alike = np.maximum(columns["close meaning"], columns["wording"]) >= CLEAR_LIFT
    grounds: dict[Reason, tuple[Mask, Scores]] = {
        "profile": (columns["profile"] >= CLOSE_PROFILE, contribution("profile")),
        "similar-cases": (alike, contribution("close meaning", "meaning", "wording")),
        "helped-before": (columns["helped before"] > 0, contribution("helped before")),
        "active": (days_since_answering <= LATELY_IN_DAYS, shares),
        "quick": (columns["delay"] <= CLEARLY_SOONER, contribution("delay")),
    }
    return strongest_reasons(grounds)
