"""The check of a GPU. With none here, the CPU stands in for one, or a build of torch that cannot use one."""

import os
import subprocess
import sys

import pytest
import torch

from engines import device_check
from engines.device_check import TRIALS, check_device, choose_device


@pytest.mark.parametrize("name", TRIALS)
def test_each_network_learns_the_made_up_labels(name):
    losses, speed = device_check._train(name, "cpu")
    assert losses[-1] < losses[0] and speed > 0


def test_a_device_that_repeats_the_cpu_passes():
    assert {(one.fault, round(one.difference, 4)) for one in check_device("cpu")} == {("", 0)}


def test_a_device_that_computes_something_else_fails(monkeypatch):
    scales = iter([1, 30])

    def drifting(device):
        network, predict = TRIALS["MINT"](device)
        scale = next(scales)
        return network, lambda: scale * predict()

    monkeypatch.setattr(device_check, "TRIALS", {"MINT": drifting})
    assert "differs from the CPU's" in check_device("cpu")[0].fault


@pytest.mark.skipif(torch.cuda.is_available(), reason="It needs a machine on which CUDA fails.")
def test_a_gpu_that_cannot_be_used_leaves_training_on_the_cpu_and_says_why(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(device_check, "TRIALS", {"MINT": TRIALS["MINT"]})
    device, why_not = choose_device()
    assert device == "cpu" and "the GPU failed on MINT: " in why_not


def test_torch_is_told_not_to_compile_kernels_before_it_is_imported():
    environment = {name: value for name, value in os.environ.items() if name != "TORCH_DISABLE_NATIVE_JIT"}
    script = "import engines, os, sys; print(os.environ['TORCH_DISABLE_NATIVE_JIT'], 'torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1 False\n"
