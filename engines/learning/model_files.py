"""Saves and loads any model that is a dataclass of arrays, JSON values, ONNX bytes and other such dataclasses."""

import json
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

import numpy as np

from engines.errors import CareRelayError

MODEL_FORMAT = 2
"""Raise it when a model's fields change, so that older files count as outdated."""
VALUES = "model.json"
ARRAYS = "arrays.npz"

Saved = TypeVar("Saved")


def save_model(model: Any, folder: Path) -> None:
    """Writes each field under its dotted path, such as `paper.word_vectors.words`. Nothing is pickled."""
    values: dict[str, Any] = {"class": type(model).__name__}
    arrays: dict[str, Any] = {}
    for name, value in _flatten(model):
        if isinstance(value, bytes):
            (folder / f"{name}.onnx").write_bytes(value)
        else:
            (arrays if isinstance(value, np.ndarray) else values)[name] = value
    np.savez(folder / ARRAYS, allow_pickle=False, **arrays)
    (folder / VALUES).write_text(json.dumps(values), encoding="utf-8")


def load_model(cls: type[Saved], folder: Path) -> Saved:
    """Returns the saved model. The classes to build come from the annotations of `cls`, never from the files."""
    with np.load(folder / ARRAYS) as arrays:
        stored = json.loads((folder / VALUES).read_bytes()) | dict(arrays)

    def build(annotation: Any, name: str) -> Any:
        if name in stored:
            return stored[name]
        if annotation is bytes:
            return (folder / f"{name}.onnx").read_bytes()
        part: Any = next(filter(is_dataclass, (annotation, *get_args(annotation))), None)
        if part is None:
            raise CareRelayError(f"The model's files lack {name}. Train it again.")
        return part(*(build(one.type, f"{name}.{one.name}".lstrip(".")) for one in fields(part)))

    return cast(Saved, build(cls, ""))


def is_saved_as(cls: type, folder: Path) -> bool:
    return bool(json.loads((folder / VALUES).read_bytes())["class"] == cls.__name__)


def _flatten(model: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for one in fields(model):
        name = prefix + one.name
        value = getattr(model, one.name)
        yield from _flatten(value, f"{name}.") if is_dataclass(value) else [(name, value)]
