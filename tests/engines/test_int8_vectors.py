import numpy as np
import pytest

from engines.arrays import unit
from engines.int8_vectors import ROWS_AT_ONCE, Int8Vectors


@pytest.mark.parametrize("rows", [0, 1, 2 * ROWS_AT_ONCE + 3])
@pytest.mark.parametrize("columns", [(), (5,)])
def test_products_are_close_to_those_of_the_full_vectors(rows, columns):
    random = np.random.default_rng(0)
    vectors, directions = unit(random.normal(size=(rows, 384))), unit(random.normal(size=(*columns, 384))).T
    np.testing.assert_allclose(Int8Vectors.of(vectors) @ directions, vectors @ directions, atol=0.003)


def test_an_empty_texts_vector_stays_empty():
    vectors = Int8Vectors.of(np.array([[0, 0], [0.6, 0.8]]))
    assert vectors.given.tolist() == [False, True] and (vectors @ np.ones(2))[0] == 0
