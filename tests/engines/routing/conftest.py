import pytest

from engines.lexicon import load_lexicon
from engines.text.reading import Reader


@pytest.fixture(scope="session")
def lexicon():
    return load_lexicon()


@pytest.fixture(scope="session")
def reader(encoder, lexicon):
    return Reader(encoder, lexicon.terms)
