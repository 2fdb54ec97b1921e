from types import SimpleNamespace

import pytest

from engines.trainable import Candidate
from jobs.training.model_selection import ModelSelection


@pytest.mark.parametrize(
    ("scores", "winner"),
    [
        ({"starter": 0.5, "paper": 0.6, "blend": 0.7}, "blend"),
        ({"starter": 0.5, "paper": 0.71, "blend": 0.7}, "blend"),
        ({"starter": 0.5, "paper": 0.8, "blend": 0.7}, "paper"),
        ({"starter": 0.8, "paper": 0.6, "blend": 0.7}, None),
        ({"live": 0.8, "starter": 0.5, "paper": 0.6, "blend": 0.7}, None),
        ({"live": 0.6, "starter": 0.71, "paper": 0.6, "blend": 0.7}, "blend"),
        ({"live": 0.6, "starter": 0.9, "paper": 0.6, "blend": 0.7}, "starter"),
    ],
)
def test_who_wins(scores, winner):
    selection = ModelSelection(SimpleNamespace(headline="score"), None, [], {str(n) for n in range(100)})
    selection.figures = {name: {"score": score} for name, score in scores.items()}
    selection.fitted = [Candidate(kind, kind, 0) for kind in ("paper", "blend")]
    assert getattr(selection.winner(), "name", None) == winner
