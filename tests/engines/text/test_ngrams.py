import numpy as np
import pytest

from engines.text.ngrams import TfIdf, hashed, ngrams


def test_a_typo_shares_most_of_its_ngrams():
    right, typo = (set(ngrams(word, [word])) for word in ("palpitations", "palpitatons"))
    assert len(right & typo) > len(typo) / 2


def test_chinese_runs_cross_the_borders_of_words():
    assert {"头", "头痛", "痛发", "<头痛>", "头痛+发烧"} <= set(ngrams("头痛发烧", ["头痛", "发烧"]))


def test_weighs_rare_grams_more_and_ignores_those_seen_once():
    tf_idf = TfIdf.fit([hashed(["usual", "rare"]), hashed(["usual", "rare"]), hashed(["usual", "once"])])
    columns, values = tf_idf.weigh(hashed(["usual", "rare", "once", "never"]))
    assert tf_idf.known[columns[np.argsort(values)]].tolist() == hashed(["usual", "rare"]).tolist()
    assert np.linalg.norm(values) == pytest.approx(1)


@pytest.mark.parametrize("corpus", [[[]], [["a"], ["a"]]])
def test_an_unknown_text_has_no_columns(corpus):
    columns, values = TfIdf.fit([hashed(text) for text in corpus]).weigh(hashed(["b"]))
    assert len(columns) == len(values) == 0
