from types import SimpleNamespace

import pytest

from engines.doctors.engine import DoctorsEngine
from engines.routing.engine import RoutingEngine
from engines.trainable import Example
from tests.engines.doctors import clinic


@pytest.fixture(scope="session")
def engine_for(resources):
    routing = RoutingEngine(resources.lexicon.departments, resources.lexicon, resources.reader)

    def make(community):
        readings = community.read([question.full_text for question in community.history])
        engine = DoctorsEngine(community, resources.lexicon, resources.reader, routing)
        return engine, [Example(*pair) for pair in zip(community.history, readings, strict=True)]

    return make


@pytest.fixture(scope="session")
def trained(resources, engine_for, tmp_path_factory):
    """Every candidate that needs no network but the whole one, fitted on the first 100 of 120 questions."""
    community = clinic.community(resources, questions=clinic.history(120))
    engine, examples = engine_for(community)
    fitting, folders = engine.fitting(examples[:100], 0, "cpu"), {}
    for candidate in fitting.candidates():
        if not candidate.name.startswith("paper "):
            folders[candidate.name] = tmp_path_factory.mktemp("model")
            fitting.fit(candidate, folders[candidate.name])
    models = {name: engine.load("paper", folder) for name, folder in folders.items()}
    return SimpleNamespace(
        community=community, engine=engine, held=examples[100:], fitting=fitting, folders=folders, models=models
    )
