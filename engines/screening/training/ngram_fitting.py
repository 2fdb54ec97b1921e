"""Fits the classifier's linear model of n-grams."""

from collections.abc import Sequence

import numpy as np
import torch

from engines.learning.train_loop import sparse_tensor
from engines.screening.labels import LABELS
from engines.screening.stage import NgramModel
from engines.screening.training.examples import LabelledMessage
from engines.screening.training.networks import Targets, minimise
from engines.text.ngrams import TfIdf

PENALTY = 1e-6


def fit_ngrams(examples: Sequence[LabelledMessage]) -> NgramModel:
    """Returns a logistic regression. scikit-learn's cannot learn from an example with several possible labels."""
    grams = [example.passage.grams for example in examples]
    tf_idf = TfIdf.fit(grams)
    targets = Targets(examples)
    features = sparse_tensor(tf_idf.rows(grams), "cpu")
    weights = torch.zeros(len(tf_idf.known), len(LABELS), requires_grad=True)
    bias = torch.zeros(len(LABELS), requires_grad=True)
    everything = np.arange(len(examples))
    minimise(
        lambda: targets.loss(features @ weights + bias, everything) + PENALTY * weights.square().sum(), weights, bias
    )
    return NgramModel(tf_idf, weights.detach().half().numpy(), bias.detach().numpy())
