"""Fits the text featurizer and the LDA topics. Neither uses labels."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np
from gensim.models import LdaModel

from engines.arrays import Array, principal_axes
from engines.doctors.paper.lda import Lda
from engines.doctors.text_features import PROJECTED_WIDTH, TextFeaturizer
from engines.text.encoder import Encoder
from engines.text.ngrams import TfIdf, hashed
from engines.text.reading import Reading
from engines.text.segmenter import content_words
from engines.text.word_vectors import train_word_vectors

WORD_VECTOR_WIDTH = 128
MOST_TOPICS = 32
TEXTS_PER_TOPIC = 20
PASSES = 4
WORDS_PER_TOPIC = 8

# On a small history it advises more passes, which an operator cannot set.
logging.getLogger("gensim.models.ldamodel").setLevel(logging.ERROR)


def fit_featurizer(questions: Sequence[Reading], profiles: Sequence[Reading], seed: int) -> TextFeaturizer:
    readings = [*questions, *profiles]
    centre = np.mean([reading.vector for reading in questions], axis=0)
    axes = principal_axes(np.array([reading.vector for reading in readings]) - centre, PROJECTED_WIDTH)
    # One made-up n-gram, since a history may have no words at all.
    tf_idf = TfIdf.fit([hashed([""]), *(reading.content_grams for reading in readings)])
    texts = [content_words(reading.words) for reading in readings]
    word_vectors = train_word_vectors(texts, seed, WORD_VECTOR_WIDTH)
    texts_with = Counter(word for text in texts for word in set(text))
    idf = np.log([(1 + len(texts)) / texts_with[word] for word in word_vectors.words]).astype(np.float32)
    return TextFeaturizer(centre, axes, tf_idf, word_vectors, idf)


def train_topics(texts: Sequence[tuple[Array, Array]], words: Sequence[str], seed: int) -> LdaModel:
    """Returns gensim's model of texts that are each given as their words' columns and counts."""
    corpus = [list(zip(columns.tolist(), counts.tolist(), strict=True)) for columns, counts in texts]
    topics = int(np.clip(len(texts) // TEXTS_PER_TOPIC, 2, MOST_TOPICS))
    # gensim refuses an empty vocabulary.
    names = dict(enumerate(words or [""]))
    return LdaModel(corpus, topics, names, chunksize=256, passes=PASSES, eval_every=None, random_state=seed)


def as_arrays(model: LdaModel, encoder: Encoder) -> Lda:
    labels = [" ".join(dict(model.show_topic(topic, WORDS_PER_TOPIC))) for topic in range(model.num_topics)]
    return Lda(model.alpha, model.expElogbeta, np.array([encoder.embed(label) for label in labels]))
