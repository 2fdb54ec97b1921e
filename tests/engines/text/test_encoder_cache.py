import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from engines.errors import CareRelayError
from engines.text import encoder_cache
from engines.text.encoder_cache import DEFAULT_ENCODER, cached_version, is_damaged, load_encoder
from engines.text.encoder_soundness import RECORD

pytestmark = pytest.mark.slow

FILES = ["encoder.json", "encoder.int8.onnx", "pieces.model", "piece-ids.npy", "vocabulary.int8"]
DAMAGE = {"truncated": lambda path: os.truncate(path, path.stat().st_size // 2), "missing": Path.unlink}


def copy(encoder, target):
    shutil.copytree(encoder.folder, target, ignore=shutil.ignore_patterns("catalogue-*", "tmp*"), dirs_exist_ok=True)


@pytest.fixture
def folder(encoder, tmp_path):
    copy(encoder, folder := tmp_path / "cache" / encoder.folder.name)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", FILES)
def test_damage_is_found_with_or_without_a_record_of_the_files(folder, name, damage):
    if not (folder / name).exists():
        pytest.skip("an older cache keeps the vocabulary inside the network")
    DAMAGE[damage](folder / name)
    assert is_damaged(DEFAULT_ENCODER, folder.parent)
    (folder / RECORD).unlink()
    assert is_damaged(DEFAULT_ENCODER, folder.parent)
    assert (cached_version(DEFAULT_ENCODER, folder.parent) is None) == (name == "encoder.json")


def test_a_damaged_encoder_is_rebuilt_with_the_same_version_and_vectors(folder, encoder, monkeypatch):
    def convert(command, **_):
        copy(encoder, command[-1])
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(encoder_cache, "fetch_encoder", Path)
    monkeypatch.setattr(subprocess, "run", convert)
    DAMAGE["truncated"](folder / "encoder.int8.onnx")
    rebuilt = load_encoder(DEFAULT_ENCODER, folder.parent)
    assert rebuilt.version == encoder.version and (rebuilt.embed("A rash") == encoder.embed("A rash")).all()
    assert [path for path in folder.parent.iterdir() if path.is_dir()] == [folder]


def test_without_torch_a_damaged_encoder_is_one_line_and_a_damaged_record_is_nothing(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    DAMAGE["truncated"](folder / RECORD)
    load_encoder(DEFAULT_ENCODER, folder.parent)
    DAMAGE["truncated"](folder / "encoder.int8.onnx")
    with pytest.raises(CareRelayError, match="is damaged, and making it needs PyTorch"):
        load_encoder(DEFAULT_ENCODER, folder.parent)


@pytest.mark.parametrize("size", [0, 20, 500])
def test_truncated_catalogue_vectors_are_made_again(folder, size):
    before = load_encoder(DEFAULT_ENCODER, folder.parent).embed_catalogue(["rash"])
    os.truncate(next(folder.glob("catalogue-*.npy")), size)
    assert (load_encoder(DEFAULT_ENCODER, folder.parent).embed_catalogue(["rash"]) == before).all()


def test_doctor_and_status_survive_a_damaged_encoder(folder, carerelay):
    DAMAGE["truncated"](folder / "encoder.json")
    assert "FIX  encoder: its cached files are damaged" in carerelay("doctor", cache=folder.parent).stdout
    assert carerelay("status", cache=folder.parent).returncode == 0
