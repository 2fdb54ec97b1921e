import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from engines.model_cache import DEFAULT_CACHE
from engines.resources import TextResources
from engines.speech.model import DEFAULT_SIZE, prepare_speech_model
from engines.text.encoder_cache import load_encoder
from storage.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever modules are loaded, so a test would run otherwise when run alone.
providers._get_local_constants = providers.Constants


@pytest.fixture(scope="session")
def encoder(speech_model):
    """With the speech model, so that no bot that a test starts has to fetch either."""
    return load_encoder()


@pytest.fixture(scope="session")
def speech_model():
    return prepare_speech_model(DEFAULT_SIZE, DEFAULT_CACHE)


@pytest.fixture(scope="session")
def resources(encoder, tmp_path_factory):
    return TextResources.load(encoder, tmp_path_factory.mktemp("no-extra-lexicon"))


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "data")) as store:
        yield store


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path):
    """A developer's own token and data folder must never reach a test."""
    for name in [name for name in os.environ if name.startswith("CARERELAY_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the shared folder beside the checkout")
    return folder


def pytest_collection_modifyitems(items):
    """Whatever starts a bot, a browser or the command is slow, unless it is marked as one of the `quick` journeys."""
    for item in items:
        if {"unopened", "page", "carerelay"} & set(item.fixturenames) and not item.get_closest_marker("quick"):
            item.add_marker(pytest.mark.slow)
