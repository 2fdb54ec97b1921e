"""A remote worker's part: fit the candidates, and send back the best, before and after its refit."""

import shutil
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engines.community import Community
from engines.departments import Directory
from engines.errors import CareRelayError
from engines.progress import with_progress
from engines.resources import TextResources
from engines.text.encoder_cache import load_encoder
from engines.text.reading import Reading
from jobs.config import WorkerConfig
from jobs.remote.training_set import CONTENTS, VECTORS, TrainingSet
from jobs.training.model_selection import ModelSelection
from jobs.training.uploads import RESULT, Result


def fit_training_set(path: Path, config: WorkerConfig) -> Path:
    """Returns the archive to upload, beside `path`."""
    folder = path.parent
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    given = TrainingSet.model_validate_json((folder / CONTENTS).read_bytes())
    resources = TextResources.load(load_encoder(config.encoder, config.cache), folder)
    reader = resources.reader
    if reader.encoder.version != given.encoder:
        raise CareRelayError(
            f"The server's encoder is {given.encoder}. Set the worker's CARERELAY_ENCODER to the same."
        )
    vectors = dict(zip(given.embedded, np.load(folder / VECTORS), strict=True))

    def read(texts: Sequence[str]) -> list[Reading]:
        for text in with_progress([text for text in dict.fromkeys(texts) if text not in vectors], "Embedding"):
            vectors[text] = reader.encoder.embed(text)
        return [reader.read(text, vectors[text]) for text in texts]

    directory = Directory(given.departments)
    width = reader.encoder.width
    community = Community(directory, given.members, lambda: given.history, given.contacts, read, width)
    selection = ModelSelection.over(resources, community, given.engine, set(given.held_out))
    selection.fit_candidates(folder, given.pin)
    if not selection.fitted:
        raise CareRelayError(" ".join(selection.left_out))
    best = selection.best_candidate()
    models = folder / "models"
    shutil.copytree(selection.trials[best.name], models / "trial")
    shutil.copytree(selection.refit(best, folder), models / "final")
    speed = selection.questions_per_second
    result = Result(
        name=best.name, kind=best.kind, seed=selection.seed, device=selection.device, questions_per_second=speed
    )
    (models / RESULT).write_text(result.model_dump_json())
    return Path(shutil.make_archive(str(models), "zip", models))
