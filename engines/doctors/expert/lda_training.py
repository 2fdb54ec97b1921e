"""Finds topics with gensim."""

import logging
from collections.abc import Sequence

import numpy as np
from gensim.models import LdaModel

from engines.arrays import Numbers
from engines.doctors.expert.lda import Lda
from engines.text.encoder import Encoder

MOST_TOPICS = 32
TEXTS_PER_TOPIC = 20
PASSES = 4
WORDS_PER_TOPIC = 8

# On a small history it advises more passes, which an operator cannot set.
logging.getLogger("gensim.models.ldamodel").setLevel(logging.ERROR)


def train_topics(texts: Sequence[tuple[Numbers, Numbers]], words: Sequence[str], seed: int) -> LdaModel:
    """Each text is its words' columns, and their counts."""
    corpus = [list(zip(columns.tolist(), counts.tolist(), strict=True)) for columns, counts in texts]
    topics = int(np.clip(len(texts) // TEXTS_PER_TOPIC, 2, MOST_TOPICS))
    # gensim refuses an empty vocabulary.
    names = dict(enumerate(words or [""]))
    return LdaModel(corpus, topics, names, chunksize=256, passes=PASSES, eval_every=None, random_state=seed)


def as_arrays(model: LdaModel, encoder: Encoder) -> Lda:
    labels = [
        " ".join(word for word, _ in model.show_topic(topic, WORDS_PER_TOPIC)) for topic in range(model.num_topics)
    ]
    return Lda(model.alpha, model.expElogbeta, np.array([encoder.embed(label) for label in labels]))
