import random

import numpy as np

from engines.learning.model_files import load_model, save_model
from engines.text.word_vectors import WordVectors, train_word_vectors

RANDOM = random.Random(0)
HEART, SKIN = ([f"{subject}{n}" for n in range(60)] for subject in ("heart", "skin"))
TEXTS = [RANDOM.sample(words, 8) for words in [HEART, SKIN] * 100]


def test_words_of_one_subject_lie_together_and_a_seed_repeats_them():
    vectors = train_word_vectors(TEXTS, seed=1, width=16)
    heart, skin = vectors.embed(HEART), vectors.embed(SKIN)
    assert (heart @ heart.T).mean() > (heart @ skin.T).mean() + 0.5
    assert np.array_equal(vectors.vectors, train_word_vectors(TEXTS, seed=1, width=16).vectors)


def test_saved_vectors_skip_unknown_words(tmp_path):
    save_model(WordVectors(["心", "b"], np.eye(2, dtype=np.float32)), tmp_path)
    assert load_model(WordVectors, tmp_path).embed(["b", "unknown", "心"]).tolist() == [[0, 1], [1, 0]]


def test_a_corpus_without_a_repeated_word_gives_zeros():
    assert train_word_vectors([["once"], []], seed=0, width=4).embed(["once"]).tolist() == [[0, 0, 0, 0]]
