"""Runs an exported network on ONNX Runtime."""

import os
from dataclasses import dataclass
from pathlib import Path

import onnxruntime

from engines.arrays import Array


def open_network(model: Path | bytes, threads: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Threads that spin for longer slow each other down whenever a small server has something else to run.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "30")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if isinstance(model, bytes):
        # It may be an upload, and would otherwise look for weights in the working folder.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
    # On a CPU, this fusion's kernel is five times slower than the two that it replaces: a quarter of an encoder's time.
    return onnxruntime.InferenceSession(
        model, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


@dataclass
class OnnxModel:
    content: bytes

    def __post_init__(self) -> None:
        self._session = open_network(self.content)

    def run(self, **inputs: Array) -> list[Array]:
        """Returns the outputs for one example. Neither they nor the inputs have a batch dimension."""
        return [output[0] for output in self._session.run(None, {name: one[None] for name, one in inputs.items()})]
