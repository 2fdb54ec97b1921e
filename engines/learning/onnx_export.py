"""Exports a torch network that reads sequences, so that it is served without torch."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from engines.onnx_model import OnnxModel


def export_network(network: torch.nn.Module, **samples: torch.Tensor) -> OnnxModel:
    """Returns an export that takes any length from 1 up. The network is left on the CPU, in evaluation mode.

    `samples` are inputs of shape (1, length, ...), in `forward`'s order.
    """
    # torch remembers a fixed-length kernel from its last export, which makes a process's second export fail.
    for recurrent in (torch.ops.aten.lstm.input, torch.ops.aten.gru.input):
        recurrent._dispatch_cache.clear()
    shapes = tuple({1: torch.export.Dim.DYNAMIC} for _ in samples)
    with quiet_export():
        program: Any = torch.onnx.export(
            network.cpu().eval(),
            tuple(samples.values()),
            input_names=list(samples),
            dynamic_shapes=shapes,
            verbose=False,
        )
    return OnnxModel(program.model_proto.SerializeToString())


@contextmanager
def quiet_export() -> Iterator[None]:
    """Silences the exporter's warnings of its internals and optional packages, which an operator cannot act on."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
