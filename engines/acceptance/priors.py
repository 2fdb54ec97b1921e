"""The blend's inputs, and the priors on their weights. A long history overrules these; a short one leans on them."""

from engines.acceptance.features import FACTORS
from engines.acceptance.ngram_features import INVITES, QUESTION_INVITES, WINS
from engines.acceptance.scorer import Factor
from engines.acceptance.starter import STARTER_WEIGHTS
from engines.learning.linear import Prior

PAPER_FACTORS: dict[str, Factor] = {f"paper's {factor}": factor for factor in (*FACTORS.values(), "wording")}
ANOTHER = "another answer"

# An answer's utility, in log odds against its rivals.
UTILITY_PRIORS: dict[str, tuple[Factor, Prior]] = {
    **{name: (FACTORS[name], Prior(weight, abs(weight) / 2 + 0.05)) for name, (weight, _) in STARTER_WEIGHTS.items()},
    **{
        name: (factor, Prior(0, 0.5 if factor == "wording" else 0.1, lower=0)) for name, factor in PAPER_FACTORS.items()
    },
    "again": ("order", Prior(0, 0.5)),
    "own question": ("asker", Prior(0, 1)),
    "accepted by this asker": ("record", Prior(0, 0.3)),
    "accepted share": ("record", Prior(0, 0.2)),
    "win rate": ("record", Prior(0, 0.7)),
    "edge": ("record", Prior(0, 1)),
    "overtaken": ("record", Prior(0, 1)),
    "usual length": ("record", Prior(0, 0.2)),
    "tenure": ("standing", Prior(0, 0.05)),
    "relevance": ("relevance", Prior(1, 1, lower=0)),
    "coverage": ("relevance", Prior(0, 1, lower=0)),
    "new coverage": ("relevance", Prior(0, 1, lower=0)),
    "echo": ("rivals", Prior(0, 0.7)),
    "question marks": ("wording", Prior(0, 0.2)),
    "figures": ("wording", Prior(0, 0.05)),
    "structure": ("wording", Prior(0, 0.1)),
    WINS: ("wording", Prior(2, 3, lower=0)),
    INVITES: ("wording", Prior(0, 2)),
}

# The log odds that the accepted answer is among those present. These are read from the newest answer.
WINNER_PRESENT_PRIORS = {
    "first": Prior(0, 0.5),
    "order": Prior(0, 0.5),
    "delay": Prior(0.1, 0.1),
    "gap": Prior(0, 0.1),
    "length": Prior(0, 0.2),
    "question's length": Prior(0, 0.2),
    "paper's asker": Prior(0, 0.5),
    ANOTHER: Prior(-0.5, 0.3),
}
STRENGTH_PRIOR = Prior(0.5, 0.3, lower=0.05)
"""The prior on the weight of the present answers' combined utility in those log odds."""
BIAS_PRIOR = Prior(1, 2)

# What the trees read to tell whether another answer will come.
ANOTHER_INPUTS = (
    *STARTER_WEIGHTS,
    *("gap", "tenure", "accepted share", "win rate", "overtaken", "usual length", "coverage"),
    *("question marks", "figures", "structure", "crowding", "asker's crowding"),
    *("question's length", "question's question marks", "question's figures", "question's structure"),
    *(INVITES, QUESTION_INVITES),
)
