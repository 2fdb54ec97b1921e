from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import Fail

from engines.arrays import Array
from engines.errors import CareRelayError
from engines.learning.model_files import is_saved_as, load_model, save_model
from engines.onnx_model import OnnxModel


@dataclass
class Part:
    ids: list[str]
    table: Array


@dataclass
class Whole:
    part: Part
    weights: dict[str, float]
    extra: Part | None = None


@pytest.mark.parametrize("extra", [None, Part([], np.zeros(0))])
def test_a_model_comes_back_as_it_was_saved(tmp_path, extra):
    model = Whole(Part(["d7", "心"], np.eye(2, dtype=np.float32)), {"speed": 0.1}, extra)
    save_model(model, tmp_path)
    assert repr(load_model(Whole, tmp_path)) == repr(model)
    assert is_saved_as(Whole, tmp_path) and not is_saved_as(Part, tmp_path)
    # A remote worker's pseudonyms are swapped back in JSON files.
    assert '"d7"' in (tmp_path / "model.json").read_text()


def test_the_files_of_another_class_are_refused(tmp_path):
    save_model(Part([], np.zeros(1)), tmp_path)
    with pytest.raises(CareRelayError, match=r"lack part\.ids"):
        load_model(Whole, tmp_path)


def test_a_pickle_is_neither_written_nor_read(tmp_path):
    objects = np.array([{}])
    with pytest.raises(ValueError, match="pickle"):
        save_model(Part([], objects), tmp_path)
    save_model(Part([], np.zeros(1)), tmp_path)
    np.savez(tmp_path / "arrays.npz", table=objects)
    with pytest.raises(ValueError, match="pickle"):
        load_model(Part, tmp_path)


def adding(weights):
    """Returns a network that adds these weights to its input."""
    header = '<ir_version: 8, opset_import: ["": 17]>'
    network = onnx.parser.parse_model(f"{header} g (float[1, 2] x) => (float[1, 2] y) {{ y = Add(x, w) }}")
    network.graph.initializer.append(onnx.numpy_helper.from_array(np.float32(weights), "w"))
    return network


def test_a_network_is_saved_as_onnx_and_runs_on_one_example(tmp_path):
    save_model(OnnxModel(adding([1, 2]).SerializeToString()), tmp_path)
    assert (tmp_path / "content.onnx").exists()
    assert load_model(OnnxModel, tmp_path).run(x=np.ones(2, np.float32))[0].tolist() == [2, 3]


def test_a_network_cannot_take_its_weights_from_the_working_folder(tmp_path):
    onnx.save(adding([1, 2]), tmp_path / "a.onnx", save_as_external_data=True, location="secret", size_threshold=0)
    assert Path("secret").exists()
    with pytest.raises(Fail):
        OnnxModel((tmp_path / "a.onnx").read_bytes())
