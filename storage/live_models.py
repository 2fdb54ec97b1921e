"""Which model serves: the newest good one that fits the community as it is now, or else the starter."""

import logging
from dataclasses import dataclass
from typing import Any

from engines.errors import CareRelayError
from engines.learning.model_files import MODEL_FORMAT
from engines.trainable import Kind, Trainable
from storage.store import Store
from storage.tables.alerts import SystemEvent
from storage.tables.models import Model

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelInputs:
    """What a model is fitted against. With anything else, its numbers mean nothing."""

    encoder: str
    departments: list[str]

    def fits(self, model: Model) -> bool:
        return (model.format, model.encoder, model.departments) == (MODEL_FORMAT, self.encoder, self.departments)


def compatible_models(store: Store, name: str, basis: ModelInputs, pin: Kind | None) -> list[Model]:
    return [model for model in store.models.good(name) if basis.fits(model) and pin in (None, model.kind)]


def live_record(store: Store, name: str, basis: ModelInputs, pin: Kind | None) -> Model | None:
    for model in compatible_models(store, name, basis, pin):
        if store.models.is_intact(model):
            return model
        _set_aside(store, model)
    return None


def load_live(
    store: Store, name: str, engine: Trainable, basis: ModelInputs, pin: Kind | None
) -> tuple[Model | None, Any]:
    while (model := live_record(store, name, basis, pin)) and model.kind != "starter":
        try:
            return model, engine.load(model.kind, store.models.folder(model))
        except MemoryError:
            raise
        except Exception as error:  # ONNX Runtime, NumPy and LightGBM each have their own errors for a bad file
            if isinstance(error, ImportError | OSError) and not isinstance(error, FileNotFoundError):
                # Its files have just passed their checksums, so the machine is at fault, as when libgomp is missing.
                log.error("The %s model is kept, but its starter serves: %s. Run `carerelay doctor`.", name, error)
                return None, engine.starter()
            log.exception("The %s model %d did not load", name, model.id)
            _set_aside(store, model)
    return model, engine.starter()


def roll_back(store: Store, name: str, basis: ModelInputs, pin: Kind | None) -> Model:
    """Returns the model that is no longer live."""
    if (model := live_record(store, name, basis, pin)) is None:
        raise CareRelayError(f"There is nothing to roll back: {name} is on its starter.")
    with store.transaction():
        store.models.retire(model, "rolled-back")
    store.models.delete_retired_files()
    return model


def _set_aside(store: Store, model: Model) -> None:
    with store.transaction():
        # Another process may have found it first, or rolled it back and deleted its files.
        if store.models[model.id].state == "good":
            log.warning("The %s model %d is damaged. Using the last good one.", model.engine, model.id)
            store.models.retire(model, "corrupt")
            store.events.add(SystemEvent(kind="model-corrupt", details={"engine": model.engine}))
