"""Fits the classifier's linear model of n-grams."""

from collections.abc import Sequence

import numpy as np
import torch

from engines.screening.labels import LABELS
from engines.screening.stage import NgramModel
from engines.screening.training.examples import Example
from engines.screening.training.networks import Targets, minimise
from engines.text.ngrams import TfIdf

PENALTY = 1e-6


def fit_ngrams(examples: Sequence[Example]) -> NgramModel:
    """Logistic regression. scikit-learn's cannot learn from an example that has several possible labels."""
    grams = [example.passage.grams for example in examples]
    tf_idf, targets = TfIdf.fit(grams), Targets(examples)
    rows = tf_idf.rows(grams).tocoo()
    features = torch.sparse_coo_tensor(
        torch.from_numpy(np.array(rows.coords)), rows.data, rows.shape, check_invariants=True
    ).coalesce()
    weights = torch.zeros(len(tf_idf.known), len(LABELS), requires_grad=True)
    bias, everything = torch.zeros(len(LABELS), requires_grad=True), np.arange(len(examples))
    minimise(
        lambda: targets.loss(features @ weights + bias, everything) + PENALTY * weights.square().sum(), weights, bias
    )
    return NgramModel(tf_idf, weights.detach().half().numpy(), bias.detach().numpy())
