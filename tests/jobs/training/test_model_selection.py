from types import SimpleNamespace

import pytest

from engines.trainable import Candidate
from jobs.training.model_selection import ModelSelection


def winner_among(scores, favours_blend=False):
    engine = SimpleNamespace(headline="score", favours_blend=favours_blend)
    selection = ModelSelection(engine, None, [], {str(n) for n in range(100)})
    selection.figures = {name: {"score": score} for name, score in scores.items()}
    selection.fitted = [Candidate(kind, kind, 0) for kind in ("paper", "blend")]
    return getattr(selection.winner(), "name", None)


@pytest.mark.parametrize(
    ("scores", "winner"),
    [
        ({"starter": 0.5, "paper": 0.6, "blend": 0.7}, "blend"),
        ({"starter": 0.5, "paper": 0.71, "blend": 0.7}, "blend"),
        ({"starter": 0.5, "paper": 0.8, "blend": 0.7}, "paper"),
        ({"starter": 0.8, "paper": 0.6, "blend": 0.7}, None),
        ({"live": 0.8, "starter": 0.5, "paper": 0.6, "blend": 0.7}, None),
        ({"live": 0.72, "starter": 0.5, "paper": 0.6, "blend": 0.7}, "blend"),
        ({"live": 0.74, "starter": 0.5, "paper": 0.6, "blend": 0.7}, None),
        ({"live": 0.6, "starter": 0.71, "paper": 0.6, "blend": 0.7}, "blend"),
        ({"live": 0.6, "starter": 0.9, "paper": 0.6, "blend": 0.7}, "starter"),
    ],
)
def test_who_wins(scores, winner):
    assert winner_among(scores) == winner


@pytest.mark.parametrize(
    ("starter", "favours_blend", "winner"), [(0.72, False, None), (0.72, True, "blend"), (0.74, True, None)]
)
def test_a_favoured_blend_needs_only_to_be_within_chance_of_the_starter(starter, favours_blend, winner):
    assert winner_among({"starter": starter, "paper": 0.6, "blend": 0.7}, favours_blend) == winner
