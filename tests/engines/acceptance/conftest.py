from functools import cache
from types import SimpleNamespace

import pytest

from engines.acceptance.engine import AcceptanceEngine
from tests.engines.acceptance.threads import community_of, examples_of, generated


@pytest.fixture(scope="session")
def read(resources):
    one = cache(resources.reader.read)
    return lambda texts: [one(text) for text in texts]


@pytest.fixture(scope="session")
def trained(resources, read, tmp_path_factory):
    """The paper's model and the blend, fitted on all but the newest 40 labelled threads."""
    community = community_of(generated(180), read)
    engine = AcceptanceEngine(community, resources.reader)
    examples = examples_of(engine, community.history)
    fitting = engine.fitting(examples[:-40], 0, "cpu")
    folders, models = {}, {"starter": engine.starter()}
    for candidate in fitting.candidates():
        if not candidate.study:
            folders[candidate.kind] = folder = tmp_path_factory.mktemp(candidate.kind)
            fitting.fit(candidate, folder)
            models[candidate.kind] = engine.load(candidate.kind, folder)
    return SimpleNamespace(
        community=community, engine=engine, fitting=fitting, held_out=examples[-40:], folders=folders, models=models
    )
