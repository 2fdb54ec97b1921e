from types import SimpleNamespace

import pytest

from benchmarks.helpers_community import examples_of, simulate
from engines.helpers.blend import LearnedPeers
from engines.helpers.engine import HelpersEngine
from engines.helpers.training import examples as training_examples


class Trained(SimpleNamespace):
    # Hypothesis prints a test's arguments, and these run to megabytes.
    __repr__ = object.__repr__


@pytest.fixture(scope="session", autouse=True)
def few_cutoffs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training_examples, "CUTOFFS", 25)
        yield


@pytest.fixture(scope="session")
def trained(few_cutoffs, tmp_path_factory):
    """MINT and the blend on a simulated community. The blend's files include MINT's."""
    community, folder = simulate(0, peers=40, questions=700), tmp_path_factory.mktemp("blend")
    engine, examples = HelpersEngine(community), examples_of(community.history)
    past, recent = examples[:550], examples[550:]
    fitting = engine.fitting(past, 0, "cpu")
    fitting.fit(fitting.candidates()[-1], folder)
    models = {"starter": engine.starter(), "blend": engine.load("blend", folder)}
    models["paper"] = LearnedPeers(models["blend"].mint)
    return Trained(
        community=community, engine=engine, past=past, recent=recent, fitting=fitting, folder=folder, models=models
    )
